// Shading in linear light. Colours are blue, green, red throughout.
uniform vec3 lamp_colour[3], ambient, bounce, eye;
uniform vec3 lamp_size;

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
