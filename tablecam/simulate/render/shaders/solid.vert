in vec3 point, normal, before, colour;
in vec2 uv;
in float printed, gloss, limb;
out vec3 at, outward, tint;
out vec2 place, motion;
out vec2 finish;
flat out float part;
#ifdef FINE
out vec4 open;  // a fine mesh finds its shadows at its vertices, which is quicker and softer
#endif

void main() {
    gl_Position = project(point, before, motion);
    at = point, outward = normal, tint = colour / 255, place = uv, finish = vec2(printed, gloss), part = limb;
#ifdef TABLE
    if (point.z == 0) gl_Position.z = dot(level, gl_Position.xyw);
#endif
#ifdef FINE
    open = air_shade(point + 0.4 * normal, 1.3);
#endif
}
