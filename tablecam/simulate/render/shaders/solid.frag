uniform sampler2D print, grain;
uniform float owner, grain_repeats;
uniform vec3 wrap;
in vec3 at, outward, tint;
in vec2 place, motion;
in vec2 finish;
flat in float part;
#ifdef FINE
in vec4 open;
#endif
layout(location = 0) out vec4 picture;
layout(location = 1) out vec4 labels;

void main() {
    vec3 normal = normalize(outward), detail = 2 * texture(grain, place * grain_repeats).rgb;
#ifdef TABLE
    vec3 colour = (finish.x > 0 ? texture(print, place, -0.7).rgb : vec3(1)) * tint * detail;
    vec4 open = table_shade(at);
#else
    vec3 colour = finish.x > 0 ? texture(print, place).rgb : tint * detail;
#ifndef FINE
    vec4 open = air_shade(at + 0.7 * normal, 1.3);
#endif
#endif
    picture = vec4(lit(colour, at, normal, open, finish.y, finish.x > 0 ? wrap.bbb * 0.5 : wrap), 1);
    labels = label(owner + part, motion, 1);
}
