// A stand-in for an engine, for the benchmark of comparisons: it loads, and then draws 15 passes.
// `bench_game DEVICE WIDTH STEPS...` plays a frame for each STEPS, the length of its shader's loop.
// glFinish ends a frame.
#include "base/clock.h"
#include "gl_setup.h"

enum { HEIGHT = 16, PASSES = 15, LOADING_FRAMES = 10, LOADING_FRAME_NS = 30000000 };

static const char VERTEX[] =
    "#version 330\n"
    "void main() {\n"
    "  gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0, 1);\n"
    "}\n";
static const char FRAGMENT[] = "#version 330\n"
                               "uniform int steps; out vec4 color;\n"
                               "void main() {\n"
                               "  float x = gl_FragCoord.x * 0.01;\n"
                               "  for (int i = 0; i < steps; i++) x = fract(x * x * 3.7 + 0.13);\n"
                               "  color = vec4(x);\n"
                               "}\n";

static void draw(const GladGLContext *gl, const char *section) {
  gl->PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, section);
  gl->DrawArrays(GL_TRIANGLES, 0, 3);
  gl->PopDebugGroup();
}

int main(int argc, char **argv) {
  if (argc < 4) {
    fputs("usage: bench_game DEVICE WIDTH STEPS...\n", stderr);
    return 2;
  }
  GladGLContext gl;
  open_context(&gl, (int)strtol(argv[1], NULL, 10));
  GLuint program = set_up(&gl, (int)strtol(argv[2], NULL, 10), HEIGHT, VERTEX, FRAGMENT);
  GLint steps = gl.GetUniformLocation(program, "steps");
  gl.Enable(GL_BLEND); // or a driver may drop the passes that later ones cover
  gl.BlendFunc(GL_ONE, GL_ONE);
  for (int frame = 0; frame < LOADING_FRAMES; frame++) {
    fg_sleep(LOADING_FRAME_NS);
    draw(&gl, "loading");
    gl.Finish();
  }
  for (int frame = 3; frame < argc; frame++) {
    gl.Uniform1i(steps, (int)strtol(argv[frame], NULL, 10));
    for (int pass = 1; pass <= PASSES; pass++) {
      char name[16];
      snprintf(name, sizeof name, "pass %d", pass);
      draw(&gl, name);
    }
    gl.Finish();
  }
  return gl.GetError() == GL_NO_ERROR ? 0 : 3;
}
