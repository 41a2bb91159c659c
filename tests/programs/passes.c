// A renderer with known passes and resources, and no display. Usage: passes [HABIT...]
//
// Its frame is a shadow map (2 draws), a scene (4), a blur at half the size (1) and the window (3).
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char **habits;

static bool has(const char *habit) {
  for (char **given = habits; *given; given++)
    if (strcmp(*given, habit) == 0) return true;
  return false;
}

static GLuint compile(GLenum stage, const char *source) {
  GLuint shader = glCreateShader(stage);
  glShaderSource(shader, 1, &source, NULL);
  glCompileShader(shader);
  return shader;
}

static const char VERTEX[] =
    "#version 430\nout gl_PerVertex { vec4 gl_Position; };\n"
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";

// A program, or with the habit "pipelines" a pipeline.
static GLuint shading(const char *uniform, const char *color) {
  char text[256];
  const char *source = text, *vertex = VERTEX;
  snprintf(
      text, sizeof text,
      "#version 430\nuniform float %s; out vec4 color; void main() { color = vec4(%s, 1) + %s; }",
      uniform, color, uniform);
  GLuint made = 0;
  if (has("pipelines")) {
    glGenProgramPipelines(1, &made);
    glUseProgramStages(made, GL_VERTEX_SHADER_BIT,
                       glCreateShaderProgramv(GL_VERTEX_SHADER, 1, &vertex));
    glUseProgramStages(made, GL_FRAGMENT_SHADER_BIT,
                       glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &source));
    return made;
  }
  made = glCreateProgram();
  glAttachShader(made, compile(GL_VERTEX_SHADER, vertex));
  glAttachShader(made, compile(GL_FRAGMENT_SHADER, source));
  glLinkProgram(made);
  return made;
}

static GLuint target(GLsizei side, GLenum format, const char *label) {
  GLenum point = format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
  GLuint texture, framebuffer;
  if (has("dsa")) {
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, format, side, side);
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, point, texture, 0);
  } else {
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, side, side, 0,
                 point == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
  }
  if (label) glObjectLabel(GL_TEXTURE, texture, -1, label);
  return framebuffer;
}

static void draw(GLuint framebuffer, GLuint shader, int draws) {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  (has("pipelines") ? glBindProgramPipeline : glUseProgram)(shader);
  for (int i = 0; i < draws; i++)
    glDrawArrays(has("points") ? GL_POINTS : GL_TRIANGLES, 0, has("empty") ? 0 : 3);
}

static GLuint buffer(GLenum binding, GLsizeiptr bytes) {
  GLuint made;
  glGenBuffers(1, &made);
  glBindBuffer(binding, made);
  glBufferData(binding, bytes, NULL, GL_STATIC_DRAW);
  return made;
}

// Leaves 6 * (16 + 4 + 1) * 4 bytes in a cube map, 4 * 8 * 8 * 4 in a renderbuffer and 300 in a
// buffer.
static void make_resources(void) {
  GLuint cube, renderbuffer, gone = buffer(GL_UNIFORM_BUFFER, 1 << 20);
  glDeleteBuffers(1, &gone);
  glActiveTexture(GL_TEXTURE3);
  glGenTextures(1, &cube);
  glBindTexture(GL_TEXTURE_CUBE_MAP, cube);
  for (GLenum face = 0; face < 6; face++)
    glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA, 4, 4, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
  glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
  glTexImage2D(GL_PROXY_TEXTURE_2D, 0, GL_RGBA, 999, 999, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  glGenRenderbuffers(1, &renderbuffer);
  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 8, 8);
  buffer(GL_ELEMENT_ARRAY_BUFFER, 100);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, 300, NULL, GL_STATIC_DRAW);
}

// Work for the GPU that is no draw, and that a software driver does inside the call.
static void filter_large_texture(void) {
  static GLuint from, to;
  if (!from) {
    to = target(700, GL_RGBA16F, NULL);
    from = target(1024, GL_RGBA8, NULL);
  }
  if (has("mipmaps")) glGenerateMipmap(GL_TEXTURE_2D);
  for (int i = 0; has("blits") && i < 2; i++)
    glBlitNamedFramebuffer(i ? to : from, i ? from : to, 0, 0, 700, 700, 0, 0, 600, 600,
                           GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

int main(int argc, char **argv) {
  habits = argv + (argc > 0);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                     EGL_NONE};
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EGLint size[] = {EGL_WIDTH, 128, EGL_HEIGHT, 128, EGL_NONE}, count;
  EGLConfig config = NULL;
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 9;
  eglChooseConfig(display, wanted, &config, 1, &count);
  EGLSurface surface = eglCreatePbufferSurface(display, config, size);
  EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version);

  // What a context shares outlives it, and the rest does not.
  for (int shares = 0; shares < 2; shares++) {
    EGLContext loader =
        eglCreateContext(display, config, shares ? context : EGL_NO_CONTEXT, version);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, loader);
    buffer(GL_ARRAY_BUFFER, shares ? 1000 : 50000);
    eglMakeCurrent(display, surface, surface, context);
    eglDestroyContext(display, loader);
  }
  GLuint vertices;
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);
  make_resources();
  GLuint shadows = target(has("large") ? 128 : 64, GL_DEPTH_COMPONENT24, NULL);
  GLuint scene = target(128, GL_RGBA16F, "scene colour"), half = target(64, GL_RGBA8, NULL);
  GLuint extra = has("insert") || has("split") ? target(has("split") ? 1 : 128, GL_R8, NULL) : 0;
  GLuint depth = shading("bias", "0, 0, 0"), lit = shading("sun", "1, 0, 0");
  GLuint blur = shading("spread", has("edited") ? "0, 0.9, 0" : "0, 1, 0");
  GLuint tone = shading("exposure", "0, 0, 1"), occlusion = shading("radius", "1, 1, 1");
  const char *kernel =
      "#version 430\nlayout(local_size_x = 1) in; uniform uint seed;\n"
      "layout(binding = 0) buffer Out { uint value; }; void main() { value = seed; }";
  GLuint compute = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &kernel);
  if (has("compute"))
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer(GL_SHADER_STORAGE_BUFFER, 4));

  for (long frame = 1; glGetError() == GL_NO_ERROR; frame++) {
    for (int i = 0; has("groups") && i < 2000; i++) {
      char name[48];
      if (i > 0) glPopDebugGroup();
      snprintf(name, sizeof name, "Frame %ld.%d", frame, i);
      glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
    }
    if (has("clear")) glClear(GL_COLOR_BUFFER_BIT);
    if (!has("alternate") || frame % 2) draw(shadows, depth, 2);
    draw(scene, lit, has("split") ? 2 : 4);
    if (extra) draw(extra, occlusion, has("split") ? 1 : 60);
    if (has("split")) draw(scene, lit, 2);
    if (has("compute")) {
      glUseProgram(compute);
      glDispatchCompute(1, 1, 1);
      glDispatchCompute(1, 1, 1);
    }
    if (!has("sharp")) draw(half, blur, has("edited") ? 5 : 1);
    if (has("mipmaps") || has("blits")) filter_large_texture();
    if (!has("hidden")) draw(0, tone, 3);
    if (has("black") || has("hidden")) {
      glBindFramebuffer(GL_FRAMEBUFFER, 0);
      glClear(GL_COLOR_BUFFER_BIT);
    }
    if (has("leak")) buffer(GL_UNIFORM_BUFFER, 256);
    if (has("groups")) glPopDebugGroup();
    eglSwapBuffers(display, surface);
    if (has("ends") && frame == 10) return 0;
  }
  return 8;
}
