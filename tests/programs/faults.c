// A program that makes errors and compiles shaders, in the ways that its arguments name. In each
// frame it draws one triangle over 16 x 16 pixels in the group "sound", and then misbehaves in
// "rest".
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES = 14, NOT_AN_ENUM = 0x1234 };

static const char VERTEX[] =
    "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, "
    "gl_VertexID / 2 * 4 - 1, 0, 1); }";
static const char SOUND[] = "#version 330\nout vec4 color; void main() { color = vec4(1); }";
static const char UNLINKABLE[] = "#version 330\nvoid absent(); void main() { absent(); }";
static const char UNCOMPILABLE[] = "#version 330\nvoid main() { undeclared = 1; }";

static char **words;
static EGLDisplay display;
static EGLConfig config;
static FILE *seen;

static bool has(const char *word) {
  for (char **at = words; *at; at++)
    if (strcmp(*at, word) == 0) return true;
  return false;
}

static EGLContext make_context(EGLContext shared) {
  EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                         3,
                         EGL_CONTEXT_MINOR_VERSION,
                         3,
                         has("no-error") ? EGL_CONTEXT_OPENGL_NO_ERROR_KHR
                                         : EGL_CONTEXT_OPENGL_DEBUG,
                         has("no-error") || has("debug"),
                         EGL_NONE};
  EGLContext context = eglCreateContext(display, config, shared, attributes);
  if (!context) exit(9);
  return context;
}

static GLuint compile(GLenum stage, const char *source) {
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  return shader;
}

// It never asks for a status.
static GLuint link_with(const char *fragment) {
  GLuint program = glCreateProgram();
  glAttachShader(program, compile(GL_VERTEX_SHADER, VERTEX));
  glAttachShader(program, compile(GL_FRAGMENT_SHADER, fragment));
  glLinkProgram(program);
  return program;
}

static void APIENTRY on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                GLsizei length, const GLchar *text, const void *user) {
  (void)id; // Mesa numbers messages in the order of their first use
  fprintf(seen, "%s %x %x %x %d %s\n", (const char *)user, source, type, severity, length, text);
}

// Makes an error, and writes down all that a program can see of it.
static void err_and_look(void) {
  glBlendEquation(NOT_AN_ENUM);
  GLint logged, next;
  glGetIntegerv(GL_DEBUG_LOGGED_MESSAGES, &logged);
  glGetIntegerv(GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH, &next);
  void *callback, *user;
  glGetPointerv(GL_DEBUG_CALLBACK_FUNCTION, &callback);
  glGetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &user);
  fprintf(seen, "flag %x, on %d, logged %d, next %d, callback %d %s\n", glGetError(),
          glIsEnabled(GL_DEBUG_OUTPUT), logged, next, callback != NULL, user ? (char *)user : "-");
  char text[512];
  GLenum type;
  GLsizei length;
  while (glGetDebugMessageLog(1, sizeof text, NULL, &type, NULL, NULL, &length, text))
    fprintf(seen, "log %x %d %s\n", type, length, text);
}

// Seven errors, each under other settings.
static void use_debug_output(void) {
  err_and_look();
  glEnable(GL_DEBUG_OUTPUT);
  err_and_look();
  glDebugMessageCallback(on_message, "mine");
  err_and_look();
  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "muted");
  glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, NULL, GL_FALSE);
  err_and_look();
  glPopDebugGroup();
  err_and_look();
  glDisable(GL_DEBUG_OUTPUT);
  err_and_look();
  glDebugMessageCallback(NULL, NULL);
  err_and_look();
}

static void count_own_vertices(void) {
  GLuint query, vertices;
  glGenQueries(1, &query);
  glBeginQuery(GL_VERTEX_SHADER_INVOCATIONS, query);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  glEndQuery(GL_VERTEX_SHADER_INVOCATIONS);
  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &vertices);
  if (vertices != 3 || glGetError()) exit(8);
}

// A strip of five indices, with primitive restart on.
static void draw_strip(void) {
  glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  GLuint buffer;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, 10, (GLushort[]){0, 1, 2, 255, 1}, GL_STATIC_DRAW);
  if (has("restart")) glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 6, 2, &(GLushort){0xFFFF});
  if (has("elsewhere")) glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
  glDrawElements(GL_TRIANGLE_STRIP, 5, GL_UNSIGNED_SHORT, NULL);
  glDeleteBuffers(1, &buffer);
}

// How often it has been started in this folder.
static int count_starts(void) {
  static long starts;
  if (starts) return (int)starts;
  FILE *file = fopen("starts", "a");
  if (!file || fputc('.', file) == EOF) exit(9);
  starts = ftell(file);
  fclose(file);
  return (int)starts;
}

static void misbehave(void) {
  if (has("strip")) draw_strip();
  if (has("enum")) glBlendEquation(NOT_AN_ENUM);
  if (has("link")) link_with(SOUND);
  if (has("bad-link")) link_with(UNLINKABLE);
  if (has("bad-compile")) compile(GL_FRAGMENT_SHADER, UNCOMPILABLE);
  if (has("look")) use_debug_output();
  if (has("own-query")) count_own_vertices();
  if (has("unbound")) {
    glUseProgram(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  if (has("by-start")) glDrawArrays(GL_TRIANGLES, 0, 3 * count_starts());
}

int main(int argc, char **argv) {
  (void)argc;
  words = argv;
  seen = has("look") ? fopen("seen.txt", "w") : stdout;
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLint count;
  eglInitialize(display, NULL, NULL);
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(
      display,
      (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE},
      &config, 1, &count);
  EGLSurface surface =
      eglCreatePbufferSurface(display, config, (EGLint[]){EGL_WIDTH, 16, EGL_HEIGHT, 16, EGL_NONE});
  EGLContext context = make_context(EGL_NO_CONTEXT), loader = make_context(context);
  eglMakeCurrent(display, surface, surface, context);
  GLuint program = link_with(SOUND), vertices;
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  if (has("bad-load")) link_with(UNLINKABLE);
  for (int frame = 0; frame < FRAMES && !has("quit"); frame++) {
    if (has("loader")) {
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, loader);
      link_with(SOUND);
      eglMakeCurrent(display, surface, surface, context);
    }
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "sound");
    glUseProgram(program);
    if (!has("nothing")) glDrawArrays(GL_TRIANGLES, 0, 3);
    glPopDebugGroup();
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "rest");
    misbehave();
    if (has("late") && frame > 8) glBlendEquation(NOT_AN_ENUM);
    glPopDebugGroup();
    eglSwapBuffers(display, surface);
  }
  return 0;
}
