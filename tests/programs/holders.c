// In each frame, gives a new object to a new container of each kind, and deletes the object.
// It needs no display. Usage: holders FATE
//
// Each object has 1024 bytes, and the kind for its label. The container is "leaked", leaked but
// "bound" at the deletion, "emptied" afterwards, or "deleted".
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static const char *container, *fate;
static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;
static EGLContext context;

static bool is(const char *word) {
  return strcmp(word, container) == 0 || strcmp(word, fate) == 0;
}

static GLuint new_buffer(void) {
  GLuint buffer;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, 1024, NULL, GL_STATIC_DRAW);
  glObjectLabel(GL_BUFFER, buffer, -1, container);
  return buffer;
}

static GLuint new_texture(void) {
  GLuint texture;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, 16, 16);
  glObjectLabel(GL_TEXTURE, texture, -1, container);
  return texture;
}

static GLuint new_renderbuffer(void) {
  GLuint renderbuffer;
  glCreateRenderbuffers(1, &renderbuffer);
  glNamedRenderbufferStorage(renderbuffer, GL_RGBA8, 16, 16);
  glObjectLabel(GL_RENDERBUFFER, renderbuffer, -1, container);
  return renderbuffer;
}

static void give_to_array(GLuint array, GLuint buffer) {
  glBindVertexArray(array);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  if (is("pointer")) glVertexAttribPointer(3, 4, GL_FLOAT, GL_FALSE, 0, NULL);
  if (is("fixed")) glTexCoordPointer(2, GL_FLOAT, 0, NULL);
  if (is("elements")) glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
  if (is("binding")) glBindVertexBuffer(2, buffer, 0, 16);
  if (!is("bound")) glBindVertexArray(0);
  if (is("named_elements")) glVertexArrayElementBuffer(array, buffer);
  if (is("named_bindings"))
    glVertexArrayVertexBuffers(array, 1, 2, (GLuint[]){buffer, buffer}, (GLintptr[]){0, 0},
                               (GLsizei[]){16, 16});
}

static void vertex_array(void) {
  GLuint array, buffer = new_buffer();
  glCreateVertexArrays(1, &array);
  give_to_array(array, buffer);
  glDeleteBuffers(1, &buffer);
  if (is("emptied")) give_to_array(array, 0);
  if (is("deleted")) glDeleteVertexArrays(1, &array);
}

static void feedback(void) {
  GLuint object, buffer = new_buffer();
  glGenTransformFeedbacks(1, &object);
  glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 1, buffer);
  if (!is("bound")) glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, 0);
  glDeleteBuffers(1, &buffer);
  if (is("emptied")) glTransformFeedbackBufferBase(object, 1, 0);
  if (is("deleted")) glDeleteTransformFeedbacks(1, &object);
}

static void framebuffer(void) {
  GLuint object, image;
  glGenFramebuffers(1, &object);
  GLenum target = is("texture") ? GL_DRAW_FRAMEBUFFER : GL_READ_FRAMEBUFFER;
  glBindFramebuffer(target, object);
  if (is("texture")) {
    image = new_texture();
    glFramebufferTexture2D(target, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, image, 0);
  } else {
    image = new_renderbuffer();
    glFramebufferRenderbuffer(target, GL_COLOR_ATTACHMENT1, GL_RENDERBUFFER, image);
  }
  if (!is("bound")) glBindFramebuffer(target, 0);
  (is("texture") ? glDeleteTextures : glDeleteRenderbuffers)(1, &image);
  glBindFramebuffer(target, 0);
  if (is("emptied")) glNamedFramebufferTexture(object, GL_COLOR_ATTACHMENT1, 0, 0);
  if (is("deleted")) glDeleteFramebuffers(1, &object);
}

static void buffer_texture(void) {
  GLuint texture, buffer = new_buffer();
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_BUFFER, texture);
  glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
  glDeleteBuffers(1, &buffer);
  if (is("emptied")) glTextureBuffer(texture, GL_RGBA8, 0);
  if (is("deleted")) glDeleteTextures(1, &texture);
}

// The container is a view of a view.
static void view(void) {
  GLuint textures[3] = {new_texture()};
  glGenTextures(2, textures + 1);
  for (int i = 1; i < 3; i++)
    glTextureView(textures[i], GL_TEXTURE_2D, textures[i - 1], GL_RGBA8, 0, 1, 0, 1);
  glDeleteTextures(is("deleted") ? 3 : 2, textures);
}

// The container is a vertex array of another context, and goes with it.
static void other_context(void) {
  EGLContext other = eglCreateContext(display, config, context, NULL);
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, other);
  GLuint buffer = new_buffer();
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
  eglMakeCurrent(display, surface, surface, context);
  glDeleteBuffers(1, &buffer);
  if (is("deleted")) eglDestroyContext(display, other);
}

static EGLClientBuffer as_buffer(GLuint name) {
  return (EGLClientBuffer)(uintptr_t)name; // NOLINT(performance-no-int-to-ptr): as EGL has it
}

static void egl_texture(void) {
  GLuint source = new_texture();
  EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_2D, as_buffer(source), NULL);
  glDeleteTextures(1, &source);
  if (is("deleted")) eglDestroyImage(display, image);
}

static void egl_renderbuffer(void) {
  PFNEGLCREATEIMAGEKHRPROC create =
      (PFNEGLCREATEIMAGEKHRPROC)eglGetProcAddress("eglCreateImageKHR");
  PFNEGLDESTROYIMAGEKHRPROC destroy =
      (PFNEGLDESTROYIMAGEKHRPROC)eglGetProcAddress("eglDestroyImageKHR");
  GLuint source = new_renderbuffer();
  EGLImage image = create(display, context, EGL_GL_RENDERBUFFER, as_buffer(source), NULL);
  glDeleteRenderbuffers(1, &source);
  if (is("deleted")) destroy(display, image);
}

// The containers are two textures that were given an EGL image, which has gone too.
static void egl_target(void) {
  PFNGLEGLIMAGETARGETTEXTURE2DOESPROC give =
      (PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES");
  GLuint targets[2], source = new_texture();
  EGLImage image = eglCreateImage(display, context, EGL_GL_TEXTURE_2D, as_buffer(source), NULL);
  glGenTextures(2, targets);
  for (int i = 0; i < 2; i++) {
    glBindTexture(GL_TEXTURE_2D, targets[i]);
    give(GL_TEXTURE_2D, image);
  }
  eglDestroyImage(display, image);
  glDeleteTextures(1, &source);
  for (int i = 0; is("emptied") && i < 2; i++) {
    glBindTexture(GL_TEXTURE_2D, targets[i]);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
  }
  if (is("deleted")) glDeleteTextures(2, targets);
}

static const struct {
  const char *name;
  void (*use)(void);
} KINDS[] = {{"pointer", vertex_array},
             {"fixed", vertex_array},
             {"elements", vertex_array},
             {"binding", vertex_array},
             {"named_elements", vertex_array},
             {"named_bindings", vertex_array},
             {"feedback", feedback},
             {"texture", framebuffer},
             {"renderbuffer", framebuffer},
             {"buffer_texture", buffer_texture},
             {"view", view},
             {"egl_texture", egl_texture},
             {"egl_renderbuffer", egl_renderbuffer},
             {"egl_target", egl_target},
             {"context", other_context}};

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  fate = argv[1];
  display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
  if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) return 9;
  EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                     EGL_NONE};
  EGLint size[] = {EGL_WIDTH, 8, EGL_HEIGHT, 8, EGL_NONE}, count;
  eglChooseConfig(display, wanted, &config, 1, &count);
  surface = eglCreatePbufferSurface(display, config, size);
  context = eglCreateContext(display, config, EGL_NO_CONTEXT, NULL);
  eglMakeCurrent(display, surface, surface, context);

  while (glGetError() == GL_NO_ERROR) {
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
      container = KINDS[i].name;
      KINDS[i].use();
    }
    glClear(GL_COLOR_BUFFER_BIT);
    eglSwapBuffers(display, surface);
  }
  return 8;
}
