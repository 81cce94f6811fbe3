// For each tile of the picture, the quickest motion that could smear over it.
uniform sampler2D labels;
uniform vec2 longest;
in vec2 place;
out vec4 quickest;

void main() {
    vec2 best = vec2(0);
    for (int y = -3; y <= 3; y++) {
        for (int x = -3; x <= 3; x++) {
            vec2 away = vec2(x, y) * abs(vec2(x, y)) / 9;
            vec2 motion = (textureLod(labels, place + 0.5 * away * longest, 0).gb * 255 - 128) / 127;
            if (dot(motion, motion) > max(dot(best, best), 0.25 * dot(away, away) - 0.01)) best = motion;
        }
    }
    quickest = vec4((128 + 127 * best) / 255, 0, 1);
}
