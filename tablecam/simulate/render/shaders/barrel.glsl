uniform vec2 size;
uniform float barrel;

// Where a place in the finished picture is in the one that a pinhole would give. Both run from 0 to 1.
vec2 unbent(vec2 place) {
    vec2 pixels = (2 * place - 1) * size;
    return 0.5 + (place - 0.5) * (1 + barrel * dot(pixels, pixels) / dot(size, size)) / (1 + barrel);
}
