#version 430
layout(location = 0) uniform vec4 place;
out vec2 uv;

void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4((place.xy + uv * place.zw) * 2.0 - 1.0, 0.0, 1.0);
}
