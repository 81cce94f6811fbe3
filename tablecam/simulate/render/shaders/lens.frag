// Barrel distortion. The owner of each pixel goes out as its alpha.
uniform sampler2D picture, labels;
in vec2 place;
out vec4 result;

void main() {
    vec2 uv = unbent(place);
    result = vec4(textureLod(picture, uv, 0).rgb, textureLod(labels, uv, 0).r);
}
