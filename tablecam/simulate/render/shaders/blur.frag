// Motion blur, gathered along the quickest motion near each pixel.
uniform sampler2D picture, labels;
uniform vec2 longest;
in vec2 place;
flat in vec2 motion;
flat in int samples;
out vec4 result;

float speed(vec4 label) { return length(label.gb * 255 - 128) / 127; }

void main() {
    vec2 uv = unbent(place);
    vec4 label = textureLod(labels, uv, 0);
    vec3 here = textureLod(picture, uv, 0).rgb, sum = here;
    float own = speed(label), jitter = fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584))));
    for (int i = 0; i < samples; i++) {
        float part = (i + jitter) / samples - 0.5;
        vec2 there = uv + part * motion * longest;
        // A neighbour shows here if it sweeps this far, or if what is here has moved off and bared something like it.
        bool shows = max(own, speed(textureLod(labels, there, 0))) >= 2 * abs(part) * length(motion);
        sum += shows ? textureLod(picture, there, 0).rgb : here;
    }
    result = vec4(sum / (samples + 1), label.r);
}
