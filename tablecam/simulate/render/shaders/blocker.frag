// Blending keeps the greatest value, in this lamp's channel.
uniform vec4 channel;
in float height;
layout(location = 0) out vec4 highest;
layout(location = 1) out vec4 lowest;

void main() {
    highest = channel * height;
    lowest = channel * step(0, height) * max(1 - height, 0.01);
}
