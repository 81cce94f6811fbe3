uniform sampler2D face, back;
uniform vec4 shape;
uniform float owner, gloss;
uniform vec3 contact;  // the shadow round a lying card: its shift, and its depth
in vec3 at, outward;
in vec2 place, motion;
layout(location = 0) out vec4 picture;
layout(location = 1) out vec4 labels;

// Three samples along the direction of foreshortening keep an index sharp at a slant.
vec4 sharp(sampler2D print, vec2 uv, vec2 major, vec2 minor) {
    vec2 texels = vec2(textureSize(print, 0));
    float level = log2(max(length(minor * texels), length(major * texels) / 3)) - 0.4;
    vec2 stride = major / 3;
    return (textureLod(print, uv - stride, level) + textureLod(print, uv, level) + textureLod(print, uv + stride, level)) / 3;
}

float outside(vec2 centimetres) {
    vec2 beyond = abs(centimetres) - shape.xy + 0.35;
    return length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0) - 0.35;
}

void main() {
    vec2 uv = 0.5 + place * vec2(gl_FrontFacing ? 0.5 : -0.5, -0.5), across = dFdx(uv), down = dFdy(uv);
    bool wide = length(across * shape.xy) > length(down * shape.xy);
    vec2 major = wide ? across : down, minor = wide ? down : across;
#ifdef LYING
    vec4 print = sharp(face, uv, major, minor);
#else
    vec4 print = gl_FrontFacing ? sharp(face, uv, major, minor) : sharp(back, uv, major, minor);
#endif
    vec2 inside = clamp(0.5 + (1 - abs(place)) / fwidth(place), 0, 1);
    float opacity = print.a * inside.x * inside.y;
    vec3 normal = normalize(gl_FrontFacing ? outward : -outward);
#ifdef LYING
    vec4 open = table_shade(at);
    float shadow = contact.z * (1 - smoothstep(-0.08, FRINGE - 0.1, outside(place * shape.xy - contact.xy)));
#else
    if (opacity < 0.2) discard;
    vec4 open = air_shade(at + 0.4 * normal, 0.6);
    float shadow = 0;
#endif
    float both = opacity + shadow * (1 - opacity);
    picture = vec4(lit(print.rgb * 0.96, at, normal, open, gloss, vec3(0.1)) * opacity / max(both, 0.001), both);
    labels = label(owner, motion, step(0.5, opacity));
}
