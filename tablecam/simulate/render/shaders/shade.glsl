// How much of each lamp, and last of the ambient light, reaches a point.
uniform vec3 lamp_position[3];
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
