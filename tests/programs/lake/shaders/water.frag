#version 430
in vec2 uv;
out vec4 color;

const int WAVES = 6;

void main() {
  vec2 at = vec2(uv.x - 0.5, 1.0) / (1.2 - uv.y) * 14.0;
  float slope = 0.0;
  for (int i = 1; i <= WAVES; i++) {
    vec2 along = vec2(0.4 * sin(i * 2.4), 1.0) * i;
    slope += cos(dot(at, along) + i) / (i * i);
  }
  vec3 deep = vec3(0.05, 0.2, 0.35), sky = vec3(0.9, 0.65, 0.5);
  color = vec4(mix(deep, sky, uv.y * uv.y * (0.6 + 0.2 * slope)), 1.0);
}
