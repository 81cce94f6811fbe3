// One square for each tile of the picture. It shrinks to nothing where nothing moves.
uniform sampler2D sweep;
uniform vec2 longest;
out vec2 place;
flat out vec2 motion;
flat out int samples;

void main() {
    ivec2 tiles = textureSize(sweep, 0);
    int number = gl_VertexID / 6, corner = gl_VertexID % 6;
    corner = corner < 3 ? corner : corner - 2;
    vec2 tile = vec2(number % tiles.x, number / tiles.x);
    motion = (textureLod(sweep, unbent((tile + 0.5) / vec2(tiles)), 0.0).rg * 255 - 128) / 127;
    samples = min(int(length(motion * longest * size) / 2), 9);
    place = (tile + vec2(corner & 1, corner >> 1)) / vec2(tiles);
    gl_Position = vec4(samples > 0 ? 2 * place - 1 : vec2(2), 0, 1);
}
