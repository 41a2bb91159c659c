// The small engine of docs/walkthrough.md. It draws a lake with the shaders in shaders/, and knows
// nothing of framegate.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 360, TREES = 12, FRAMES = 10000 };

static void require(int condition, const char *what) {
  if (!condition) {
    fprintf(stderr, "engine: %s failed\n", what);
    exit(1);
  }
}

static EGLSurface open_surface(EGLDisplay display) {
  const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                           EGL_OPENGL_BIT,   EGL_RED_SIZE,    8,
                           EGL_NONE};
  const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  EGLConfig config;
  EGLint count = 0;
  require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "eglInitialize");
  require(eglChooseConfig(display, wanted, &config, 1, &count) && count, "eglChooseConfig");
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);
  require(context && eglMakeCurrent(display, surface, surface, context), "eglMakeCurrent");
  return surface;
}

static void attach(GLuint program, GLenum stage, const char *name, const char *extension) {
  char path[64], source[4096] = {0};
  snprintf(path, sizeof path, "shaders/%s.%s", name, extension);
  FILE *file = fopen(path, "r");
  require(file && fread(source, 1, sizeof source - 1, file), path);
  fclose(file);
  const char *text = source;
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &text, NULL);
  glCompileShader(shader);
  glAttachShader(program, shader);
}

typedef struct {
  GLuint mesh, program;
} Model;

static Model load_model(const char *label, const char *material) {
  GLuint program = glCreateProgram();
  attach(program, GL_VERTEX_SHADER, "quad", "vert");
  attach(program, GL_FRAGMENT_SHADER, material, "frag");
  glLinkProgram(program);
  GLint linked = 0;
  glGetProgramiv(program, GL_LINK_STATUS, &linked);
  require(linked, material);
  glObjectLabel(GL_PROGRAM, program, -1, material);
  GLuint mesh;
  glGenVertexArrays(1, &mesh);
  glBindVertexArray(mesh);
  glObjectLabel(GL_VERTEX_ARRAY, mesh, -1, label);
  return (Model){mesh, program};
}

static void draw_quad(Model model, float x, float y, float width, float height) {
  glBindVertexArray(model.mesh);
  glUseProgram(model.program);
  glUniform4f(0, x, y, width, height);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(void) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLSurface surface = open_surface(display);
  Model sky = load_model("backdrop", "sky");
  Model pine = load_model("pine", "tree");
  Model lake = load_model("lake", "water");
  for (int frame = 0; frame < FRAMES; frame++) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "sky");
    draw_quad(sky, 0, 0.45f, 1, 0.55f);
    glPopDebugGroup();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "opaque");
    for (int at = 0; at < TREES; at++) {
      draw_quad(pine, (float)at / TREES, 0.45f, 0.07f, 0.16f + 0.03f * (float)(at * 7 % 5));
    }
    draw_quad(lake, 0, 0, 1, 0.45f);
    glPopDebugGroup();
    eglSwapBuffers(display, surface);
  }
  return 0;
}
