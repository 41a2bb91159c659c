// Removes speckles: each texel becomes the median of the WINDOW texels in its row around it.
layout(local_size_x = 8, local_size_y = 8) in;
layout(r32f) readonly uniform image2D source;
layout(r32f) writeonly uniform image2D result;
uniform int rank;

void main() {
  ivec2 at = ivec2(gl_GlobalInvocationID.xy);
  float sorted[WINDOW];
  for (int i = 0; i < WINDOW; i++) {
    float value = imageLoad(source, at + ivec2(i - WINDOW / 2, 0)).r;
    int place = i;
    for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
    sorted[place] = value;
  }
  imageStore(result, at, vec4(sorted[rank]));
}
