#version 450
layout(location = 0) out vec4 color;

void main() {
  float x = (gl_FragCoord.x + gl_FragCoord.y) * 1e-3;
  for (int i = 0; i < 60; i++) x = fract(x * x * 3.7 + 0.13);
  color = vec4(x * 0.1);
}
