#version 430
in vec2 uv;
out vec4 color;

void main() {
  float sun = 0.02 / (0.01 + length((uv - vec2(0.7, 0.62)) * vec2(1.0, 0.31)));
  color = vec4(mix(vec3(1.0, 0.7, 0.45), vec3(0.25, 0.45, 0.8), uv.y) + sun * sun, 1.0);
}
