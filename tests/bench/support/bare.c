// The baseline of the overhead benchmarks: OpenGL by hand, with nothing of the profiler.
// `bench_bare DEVICE DRAWS FRAMES` prints the time that each frame took to submit, in ms.
#include <stdio.h>
#include <stdlib.h>

#include "bare_shaders.h"
#include "base/clock.h"
#include "gl_setup.h"

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: bench_bare DEVICE DRAWS FRAMES\n", stderr);
    return 2;
  }
  long draws = strtol(argv[2], NULL, 10), frames = strtol(argv[3], NULL, 10);
  GladGLContext gl;
  open_context(&gl, (int)strtol(argv[1], NULL, 10));
  GLint at = gl.GetUniformLocation(set_up(&gl, SIDE, SIDE, VERTEX, FRAGMENT), "at");
  for (long frame = 0; frame < frames; frame++) {
    gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    uint64_t began = fg_now();
    for (long draw = 0; draw < draws; draw++) {
      gl.Uniform2fv(at, 1, (float[]){(float)(draw % 100) / 50 - 1, (float)draw / 5000 - 1});
      gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    uint64_t ended = fg_now();
    gl.Finish();
    printf("%.6f\n", (double)(ended - began) / 1e6);
  }
  return gl.GetError() == GL_NO_ERROR ? 0 : 3;
}
