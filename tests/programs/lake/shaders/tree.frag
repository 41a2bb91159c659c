#version 430
in vec2 uv;
out vec4 color;

void main() {
  if (abs(uv.x - 0.5) > (1.0 - uv.y) * (0.5 - 0.15 * fract(uv.y * 5.0))) discard;
  color = vec4(0.05, 0.2 + 0.15 * uv.x, 0.14, 1.0);
}
