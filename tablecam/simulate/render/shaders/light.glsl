// Shading in linear light. Colours are blue, green, red throughout.
uniform vec3 lamp_position[3], lamp_colour[3], ambient, bounce, eye;
uniform vec3 lamp_size;
uniform vec3 shadow_area;     // its middle, and one over its width
uniform sampler2D shade;      // on the table: how much of each lamp, and of the ambient light, arrives
uniform sampler2D blockers;   // on the table: the highest thing on the way to each lamp, and straight above

vec2 on_map(vec2 place) { return (place - shadow_area.xy) * shadow_area.z + 0.5; }

vec4 table_shade(vec3 point) { return textureLod(shade, on_map(point.xy), 0); }

// For a point in the air, only what is higher than it throws a shadow.
vec4 air_shade(vec3 point, float margin) {
    vec4 open = vec4(1);
    for (int i = 0; i < LAMPS; i++) {
        vec3 lamp = lamp_position[i];
        vec2 place = on_map(lamp.xy + (point.xy - lamp.xy) * lamp.z / (lamp.z - point.z));
        vec2 near = vec2(0.35, 0.15) * shadow_area.z, across = vec2(-near.y, near.x);
        vec4 above = vec4(
            textureLod(blockers, place + near, 0)[i], textureLod(blockers, place - near, 0)[i],
            textureLod(blockers, place + across, 0)[i], textureLod(blockers, place - across, 0)[i]
        ) * TALLEST - max(point.z, 0);
        float blocked = dot(smoothstep(margin, 3 * margin, above), vec4(0.25));
        open[i] = 1 - blocked * (1 - textureLod(shade, place, 0)[i]);
    }
    float above = textureLod(blockers, on_map(point.xy), 0).a * TALLEST - point.z;
    open.a = 1 - 0.3 * smoothstep(margin, 4 * margin, above);
    return open;
}

// `wrap` lets light round the edge of a soft thing, and most of all red light through skin.
vec3 lit(vec3 colour, vec3 point, vec3 normal, vec4 open, float gloss, vec3 wrap) {
    vec3 towards_eye = normalize(eye - point);
    float facing = max(dot(normal, towards_eye), 0), grazing = (1 - facing) * (1 - facing);
    float mirror = gloss * (0.04 + 0.6 * grazing * grazing);
    vec3 reflected = 2 * facing * normal - towards_eye;
    vec3 light = open.a * mix(bounce, ambient, 0.5 + 0.5 * normal.z), shine = open.a * ambient * mirror * 0.6;
    for (int i = 0; i < LAMPS; i++) {
        vec3 way = lamp_position[i] - point;
        float near = inversesqrt(dot(way, way));
        vec3 lamp = lamp_colour[i] * open[i] * near * near;
        float lambert = dot(normal, way) * near;
        light += lamp * max((lambert + wrap) / (1 + wrap), 0);
        float width = lamp_size[i] * lamp_size[i] + 0.35 * (1 - gloss) * (1 - gloss) + 0.01;
        float lobe = width / (width + 2 - 2 * dot(reflected, way) * near);
        shine += lamp * clamp(4 * lambert, 0, 1) * mirror * 0.6 * lobe * lobe / width;
    }
    vec3 linear = colour * colour * light + shine;
    vec3 over = max(linear - 0.7, 0);  // a sensor's highlights roll off before they clip
    return sqrt(min(linear, 0.7) + over / (1 + 2.4 * over));
}

vec4 label(float owner, vec2 motion, float opacity) {
    motion /= max(1, length(motion));
    return vec4(owner / 255, (128 + 127 * motion) / 255, opacity);
}
