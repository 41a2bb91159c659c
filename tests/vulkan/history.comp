#version 450
layout(local_size_x = 64) in;
layout(constant_id = 7) const int LENGTH = 4;
layout(set = 0, binding = 0) buffer Values { float values[]; };
layout(push_constant) uniform Choice { int chosen; };

void main() {
  float history[LENGTH];
  for (int i = 0; i < LENGTH; i++) history[i] = sin(values[gl_LocalInvocationIndex + i]);
  values[gl_GlobalInvocationID.x] = history[chosen];
}
