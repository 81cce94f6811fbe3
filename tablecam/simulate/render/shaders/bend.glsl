// A card is a grid from -1 to 1, bowed along each axis.
uniform mat4 pose;
uniform vec4 shape;  // half its width, half its length, and its two bows

vec4 bent(vec2 place) { return vec4(place * shape.xy, dot(place * place, shape.zw), 1); }
