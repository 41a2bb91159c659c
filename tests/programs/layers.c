// A renderer with known draws, which exits with 3 if anything of its state changes under it.
// Usage: layers [HABIT...]
//
// Its window is 64 by 64, and black. "base" covers the left half with a red texture. "glass" blends
// blue over the bottom half of that, and draws once more behind it. "stripes" fills the right half
// with four green stripes, of which the third is slow.
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <framegate/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 64, STATE_SIZE = 24, CORNER_ATTRIBUTE = 3, BLOCK_BINDING = 2 };

static char **words;
static fg_profiler *profiler;

static bool does(const char *habit) {
  char **word = words;
  while (*word && strcmp(*word, habit) != 0)
    word++;
  return *word != NULL;
}

// Its place comes from an attribute, an array of uniforms, a block and a texture.
static const char VERTEX[] =
    "in vec2 corner; uniform vec4 place[2]; uniform Scale { vec4 scale; };\n"
    "uniform sampler2D white; uniform int steps; out float wave;\n"
    "void main() { vec2 at = mix(place[0].xy, place[0].zw, corner) * scale.xy;\n"
    "  wave = at.x; for (int i = 0; i < steps; i++) wave = sin(cos(sin(wave)));\n"
    "  gl_Position = vec4(at * texelFetch(white, ivec2(0), 0).g, place[1].x, 1); }";

static GLuint build(const char *label, const char *fragment) {
  GLuint program = glCreateProgram();
  for (int i = 0; i < 2; i++) {
    const char *texts[] = {does("es") ? "#version 300 es\nprecision highp float;\n"
                                      : "#version 330\n",
                           i ? fragment : VERTEX};
    GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
    glShaderSource(shader, 2, texts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
  }
  glBindAttribLocation(program, CORNER_ATTRIBUTE, "corner");
  glLinkProgram(program);
  if (label) glObjectLabel(GL_PROGRAM, program, -1, label);
  glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Scale"), BLOCK_BINDING);
  glUseProgram(program);
  glUniform1i(glGetUniformLocation(program, "white"), 2);
  glUniform1i(glGetUniformLocation(program, "picture"), 1);
  glUniform1i(glGetUniformLocation(program, "steps"), does("waves") ? 60000 : 0);
  return program;
}

static GLuint make_texture(GLenum unit, GLubyte green_and_blue) {
  GLuint texture;
  GLubyte texel[] = {255, green_and_blue, green_and_blue, 255};
  glGenTextures(1, &texture);
  glActiveTexture(unit);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel);
  return texture;
}

static void make_geometry(void) {
  static const GLfloat CORNERS[] = {0, 0, 1, 0, 0, 1, 1, 1}, SCALE[] = {1, 1, 1, 1};
  static const GLuint COMMAND[] = {4, 1, 0, 0};
  GLuint array, buffers[3];
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  if (does("labelled")) glObjectLabel(GL_VERTEX_ARRAY, array, -1, "quad");
  glGenBuffers(3, buffers);
  glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, sizeof CORNERS, CORNERS, GL_STATIC_DRAW);
  glVertexAttribPointer(CORNER_ATTRIBUTE, 2, GL_FLOAT, GL_FALSE, 0, NULL);
  glEnableVertexAttribArray(CORNER_ATTRIBUTE);
  glBindBufferBase(GL_UNIFORM_BUFFER, BLOCK_BINDING, buffers[1]);
  glBufferData(GL_UNIFORM_BUFFER, sizeof SCALE, SCALE, GL_STATIC_DRAW);
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, buffers[2]);
  glBufferData(GL_DRAW_INDIRECT_BUFFER, sizeof COMMAND, COMMAND, GL_STATIC_DRAW);
  // These would spoil an upload that took no notice of them.
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[0]);
  glPixelStorei(GL_UNPACK_SKIP_PIXELS, 100);
}

static void read_state(GLint state[STATE_SIZE]) {
  static const GLenum NAMES[] = {GL_CURRENT_PROGRAM,   GL_ACTIVE_TEXTURE,
                                 GL_SCISSOR_TEST,      GL_PIXEL_UNPACK_BUFFER_BINDING,
                                 GL_BLEND_SRC_RGB,     GL_DRAW_FRAMEBUFFER_BINDING,
                                 GL_UNPACK_SKIP_PIXELS};
  glGetIntegerv(GL_SCISSOR_BOX, state);
  state[4] = glIsEnabledi(GL_BLEND, 0);
  state[5] = glIsEnabledi(GL_BLEND, 1);
  for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
    glGetIntegerv(NAMES[i], &state[7 + i]);
  glActiveTexture(GL_TEXTURE1);
  glGetIntegerv(GL_TEXTURE_BINDING_2D, &state[6]);
  glActiveTexture(GL_TEXTURE5);
}

static void quad(GLuint program, const GLfloat place[8]) {
  GLint before[STATE_SIZE] = {0}, after[STATE_SIZE] = {0};
  glUseProgram(program);
  glUniform4fv(glGetUniformLocation(program, "place"), 2, place);
  glActiveTexture(GL_TEXTURE5);
  read_state(before);
  if (does("indirect"))
    glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
  else
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  read_state(after);
  if (memcmp(before, after, sizeof before) != 0 || glGetError() != GL_NO_ERROR) exit(3);
}

static void enter(const char *name) {
  if (profiler)
    fg_section_begin(profiler, name);
  else
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void leave(void) {
  if (profiler)
    fg_section_end(profiler);
  else
    glPopDebugGroup();
}

// With queries of its own, which must count just its own draw.
static void draw_base(GLuint textured) {
  static GLuint queries[2];
  static const GLenum TARGETS[] = {GL_SAMPLES_PASSED, GL_FRAGMENT_SHADER_INVOCATIONS};
  if (!queries[0]) glGenQueries(2, queries);
  for (int i = 0; does("queries") && i < 2; i++)
    glBeginQuery(TARGETS[i], queries[i]);
  quad(textured, (GLfloat[8]){-1, -1, 0, 1, 0.5F});
  for (int i = 0; does("queries") && i < 2; i++) {
    GLuint count = 0;
    glEndQuery(TARGETS[i]);
    glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &count);
    if (count < SIDE * SIDE / 2 || (i == 0 && count > SIDE * SIDE / 2)) exit(3);
  }
}

static void draw_frame(GLuint textured, GLuint glass, GLuint looping) {
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  enter("base");
  draw_base(textured);
  leave();
  enter("glass");
  glEnablei(GL_BLEND, 0);
  quad(glass, (GLfloat[8]){-1, -1, 0, 0, 0});
  quad(glass, (GLfloat[8]){-1, -1, 0, 0, 0.9F});
  glDisablei(GL_BLEND, 0);
  leave();
  enter("stripes");
  for (int i = 0; i < 4; i++) {
    glUseProgram(looping);
    glUniform1i(glGetUniformLocation(looping, "turns"), i == 2 ? 2000 : 1);
    quad(looping, (GLfloat[8]){0, (float)i / 2 - 1, 1, (float)i / 2 - 0.5F});
  }
  leave();
}

int main(int argc, char **argv) {
  words = argv + (argc > 0);
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  EGLint wanted[] = {EGL_SURFACE_TYPE,
                     EGL_PBUFFER_BIT,
                     EGL_DEPTH_SIZE,
                     24,
                     EGL_RED_SIZE,
                     8,
                     EGL_RENDERABLE_TYPE,
                     does("es") ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT,
                     EGL_NONE};
  EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, does("es") ? 3 : 4, EGL_NONE}, count;
  EGLConfig config = NULL;
  eglInitialize(display, NULL, NULL);
  eglBindAPI(does("es") ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  eglChooseConfig(display, wanted, &config, 1, &count);
  EGLSurface surface = eglCreatePbufferSurface(
      display, config, (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
  if (!eglMakeCurrent(display, surface, surface,
                      eglCreateContext(display, config, EGL_NO_CONTEXT, version)))
    return 9;
  if (does("linked")) profiler = fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress});

  GLuint textured = build("textured", "uniform sampler2D picture; in float wave; out vec4 color;\n"
                                      "void main() { color = texture(picture, vec2(wave)); }");
  GLuint glass = build(NULL, "out vec4 color; void main() { color = vec4(0, 0, 1, 1); }");
  GLuint looping = build("looping", "uniform int turns; out vec4 color; void main() {\n"
                                    "  float x = gl_FragCoord.x;\n"
                                    "  for (int i = 0; i < turns; i++) x = sin(x);\n"
                                    "  color = vec4(0, x + 2.0, 0, 1); }");
  make_texture(GL_TEXTURE1, 0);
  make_texture(GL_TEXTURE2, 255);
  make_geometry();
  glEnable(GL_DEPTH_TEST);
  glBlendFunc(GL_ONE, GL_ONE);
  for (int frame = 0; frame < 10 || !does("short"); frame++) {
    if (profiler) fg_frame_begin(profiler);
    draw_frame(textured, glass, looping);
    eglSwapBuffers(display, surface);
    if (profiler) fg_frame_end(profiler);
  }
  return 0;
}
