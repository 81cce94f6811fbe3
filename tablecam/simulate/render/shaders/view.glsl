// Projection, with the skew of a rolling shutter. Shutter times are in instants.
uniform mat4 view, view_before;
uniform vec3 level;  // the depth of a level plane, from the other clip coordinates
uniform float readout;
uniform vec2 motion_scale;

// Also gives how far the point moves during the exposure, where 1 is the longest blur that is drawn.
vec4 project(vec3 point, vec3 before, out vec2 motion) {
    vec4 now = view * vec4(point, 1), then = view_before * vec4(before, 1);
    vec2 shift = min(now.w, then.w) > 3 ? now.xy / now.w - then.xy / then.w : vec2(0);
    motion = shift * motion_scale;
    now.xy += shift * readout * 0.5 * clamp(now.y, -abs(now.w), abs(now.w));
    return now;
}
