// Paints frames that tell their number, and looks for traces of their being read.
// Usage: painter [WORD | NAME=NUMBER]...
// Frame N, from 0, has N in its red channel, but for a green corner at the top left. At its exit it
// writes "unnoticed" to the file "verdict", if its state and its error flag were always its own.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <framegate/gl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char **words;
static int width, height;
static bool is_es, is_es2, is_core;

static int option(const char *name, int otherwise) {
  size_t length = strlen(name);
  for (char **word = words; *word; word++) {
    if (strncmp(*word, name, length) != 0) continue;
    if ((*word)[length] == '=') return (int)strtol(*word + length + 1, NULL, 0);
    if ((*word)[length] == 0) return 1;
  }
  return otherwise;
}

static void open_context(void) {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLint wanted[] = {EGL_SURFACE_TYPE,
                     EGL_PBUFFER_BIT,
                     EGL_RED_SIZE,
                     8,
                     EGL_RENDERABLE_TYPE,
                     is_es ? EGL_OPENGL_ES2_BIT : EGL_OPENGL_BIT,
                     EGL_NONE};
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, is_core ? 3 : 2, EGL_CONTEXT_MINOR_VERSION,
                      is_core ? 3 : 0, EGL_NONE};
  EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE}, count;
  EGLConfig config = NULL;
  eglInitialize(display, NULL, NULL);
  eglChooseConfig(display, wanted, &config, 1, &count);
  eglBindAPI(is_es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  if (!eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, NULL, version)))
    exit(9);
}

static GLuint make_framebuffer(GLenum format, int samples) {
  GLenum attachment = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  GLuint framebuffer, image;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  if (format == GL_RGBA) {
    glGenTextures(1, &image);
    glBindTexture(GL_TEXTURE_2D, image);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, image, 0);
  } else {
    glGenRenderbuffers(1, &image);
    glBindRenderbuffer(GL_RENDERBUFFER, image);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, image);
  }
  return framebuffer;
}

// Each of these would spoil a read that took no care.
static void set_awkward_state(void) {
  glViewport(0, 0, 3, 3);
  glPixelStorei(GL_PACK_ALIGNMENT, 8);
  if (is_es2) return;
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
  glPixelStorei(GL_PACK_ROW_LENGTH, 500);
  glPixelStorei(GL_PACK_SKIP_ROWS, 2);
  glReadBuffer(GL_NONE);
  if (!is_es && !is_core) glPixelTransferf(GL_RED_BIAS, 0.5F);
}

enum { STATE_SIZE = 10 };

static void read_state(GLint *state) {
  static const GLenum names[STATE_SIZE] = {GL_PACK_ALIGNMENT,
                                           GL_FRAMEBUFFER_BINDING,
                                           GL_RENDERBUFFER_BINDING,
                                           GL_SCISSOR_TEST,
                                           GL_PACK_ROW_LENGTH,
                                           GL_PACK_SKIP_ROWS,
                                           GL_PIXEL_PACK_BUFFER_BINDING,
                                           GL_READ_BUFFER,
                                           GL_READ_FRAMEBUFFER_BINDING,
                                           GL_RED_BIAS};
  int count = is_es || is_core ? STATE_SIZE - 1 : STATE_SIZE;
  for (int i = 0; i < (is_es2 ? 4 : count); i++)
    glGetIntegerv(names[i], &state[i]);
}

static void clear(int red, int green) {
  glClearColor((float)red / 255, (float)green / 255, 0, 1);
  if (!is_es2) glClearDepthf(green ? 0.25F : 0.75F);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void paint(int frame) {
  bool is_level = frame >= option("loading", 0);
  if (option("loading", 0))
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, is_level ? "level" : "menu");
  glDisable(GL_SCISSOR_TEST);
  clear(option("wander", 0) ? getpid() * 40 % 256 : frame % 256, 0);
  glEnable(GL_SCISSOR_TEST);
  glScissor(option("corner", 0), height - 8, 8, 8);
  clear(0, 255);
  if (option("loading", 0)) glPopDebugGroup();
}

static void note_frame(void) {
  FILE *count = fopen("count", "a");
  if (!count || fputc('.', count) == EOF || fclose(count) != 0) exit(9);
}

static void present(void) {
  if (option("finish", 0))
    glFinish();
  else
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

int main(int argc, char **argv) {
  (void)argc;
  words = argv + 1;
  width = option("width", 33), height = option("height", 20);
  is_es2 = option("es2", 0), is_es = is_es2 || option("es", 0), is_core = option("core", 0);
  if (option("frames", 0)) signal(SIGTERM, SIG_IGN);
  open_context();
  fg_profiler *profiler = NULL;
  if (option("linked", 0)) profiler = fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress});
  GLuint aside = make_framebuffer(GL_RGBA, 0), target = 0;
  if (option("format", 0))
    target = make_framebuffer((GLenum)option("format", 0), option("samples", 0));
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  set_awkward_state();
  bool is_noticed = false, swaps_inside = option("inside", 0);
  for (int frame = 0; frame < option("frames", 1 << 30); frame++) {
    if (profiler) fg_frame_begin(profiler);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    GLint before[2][STATE_SIZE] = {0}, after[2][STATE_SIZE] = {0};
    paint(frame);
    if (option("count", 0)) note_frame();
    read_state(before[0]);
    glBindFramebuffer(GL_FRAMEBUFFER, aside);
    read_state(before[1]);
    if (option("error", 0)) glEnable(0);
    if (profiler && !swaps_inside) fg_frame_end(profiler);
    present();
    if (profiler && swaps_inside) fg_frame_end(profiler);
    read_state(after[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    read_state(after[0]);
    is_noticed |= memcmp(before, after, sizeof before) != 0;
    is_noticed |= glGetError() != (option("error", 0) ? GL_INVALID_ENUM : GL_NO_ERROR);
  }
  fg_profiler_destroy(profiler);
  FILE *verdict = fopen("verdict", "a");
  if (!verdict) return 9;
  fputs(is_noticed ? "noticed\n" : "unnoticed\n", verdict);
  return fclose(verdict);
}
