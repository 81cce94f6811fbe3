uniform mat4 pose_before;
uniform float margin;  // centimetres drawn beyond the card's edge
in vec2 grid;
out vec3 at, outward;
out vec2 place, motion;

void main() {
    place = grid * (1 + margin / shape.xy);
    at = (pose * bent(place)).xyz;
    outward = mat3(pose) * vec3(-2 * place * shape.zw / shape.xy, 1);
    gl_Position = project(at, (pose_before * bent(place)).xyz, motion);
#ifdef LYING
    gl_Position.z = dot(level, gl_Position.xyw);
#endif
}
