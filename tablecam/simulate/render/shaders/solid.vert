in vec3 point, normal, before, colour;
in vec2 uv;
in float printed, gloss, limb;
out vec3 at, outward, tint;
out vec2 place, motion;
out vec2 finish;
flat out float part;

void main() {
    gl_Position = project(point, before, motion);
    at = point, outward = normal, tint = colour / 255, place = uv, finish = vec2(printed, gloss), part = limb;
}
