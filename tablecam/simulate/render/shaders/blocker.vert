// Casts a mesh or a card onto the table, along the rays of one lamp.
uniform vec3 lamp, shadow_area;
out float height;
#ifdef CARD
in vec2 grid;
#else
in vec3 point;
#endif

void main() {
#ifdef CARD
    vec3 point = (pose * bent(grid)).xyz;
#endif
    float w = 1 - point.z / lamp.z;
    gl_Position = vec4((point.xy - lamp.xy + w * (lamp.xy - shadow_area.xy)) * 2 * shadow_area.z, 0, w);
    height = point.z / TALLEST;
}
