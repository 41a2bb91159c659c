// Frames that use the odd corners of OpenGL, by number.
#include <string.h>

#include "game.h"

static const unsigned char BYTES[256];

static GLuint new_buffer(GLenum target, const void *data, GLsizeiptr size) {
  GLuint buffer;
  GL(glGenBuffers)(1, &buffer);
  GL(glBindBuffer)(target, buffer);
  GL(glBufferData)(target, size, data, GL_STREAM_DRAW);
  return buffer;
}

static void kinds_of_draw(game *self) {
  (void)self;
  GLuint buffers[] = {new_buffer(GL_ELEMENT_ARRAY_BUFFER, BYTES, 16),
                      new_buffer(GL_DRAW_INDIRECT_BUFFER, (GLuint[]){3, 1, 0, 0}, 16)};
  push_group("instanced");
  GL(glDrawArraysInstanced)(GL_TRIANGLES, 0, 3, 5);
  ((PFNGLDRAWELEMENTSINSTANCEDPROC)game_get_proc("glDrawElementsInstancedARB"))(
      GL_TRIANGLE_FAN, 5, GL_UNSIGNED_BYTE, NULL, 2);
  pop_group();
  push_group("multi");
  GL(glMultiDrawArrays)(GL_TRIANGLES, (GLint[]){0, 0}, (GLsizei[]){3, 6}, 2);
  GL(glDrawArrays)(GL_LINES, 0, 6);
  pop_group();
  push_group("indirect");
  GL(glDrawArraysIndirect)(GL_TRIANGLES, NULL);
  pop_group();
  push_group("restart");
  GL(glEnable)(GL_PRIMITIVE_RESTART);
  GL(glDrawElements)(GL_TRIANGLE_STRIP, 6, GL_UNSIGNED_BYTE, NULL);
  GL(glDisable)(GL_PRIMITIVE_RESTART);
  pop_group();
  GL(glDeleteBuffers)(2, buffers);
}

static void kinds_of_upload(game *self) {
  (void)self;
  push_group("empty");
  GLuint buffer = new_buffer(GL_PIXEL_UNPACK_BUFFER, NULL, 100);
  pop_group();
  push_group("mapped");
  GL(glMapBuffer)(GL_PIXEL_UNPACK_BUFFER, GL_WRITE_ONLY);
  GL(glUnmapBuffer)(GL_PIXEL_UNPACK_BUFFER);
  GL(glMapBufferRange)(GL_PIXEL_UNPACK_BUFFER, 0, 20, GL_MAP_WRITE_BIT);
  GL(glUnmapBuffer)(GL_PIXEL_UNPACK_BUFFER);
  GL(glMapBufferRange)(GL_PIXEL_UNPACK_BUFFER, 0, 50, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
  GL(glFlushMappedBufferRange)(GL_PIXEL_UNPACK_BUFFER, 0, 3);
  GL(glUnmapBuffer)(GL_PIXEL_UNPACK_BUFFER);
  GL(glMapBuffer)(GL_PIXEL_UNPACK_BUFFER, GL_READ_ONLY);
  GL(glUnmapBuffer)(GL_PIXEL_UNPACK_BUFFER);
  pop_group();
  push_group("from a buffer");
  GL(glTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, (void *)4);
  pop_group();
  GL(glDeleteBuffers)(1, &buffer);
  push_group("packed");
  GL(glTexSubImage2D)(GL_TEXTURE_2D, 0, 0, 0, 4, 2, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, BYTES);
  pop_group();
}

static void persistent_mapping(game *self) {
  GLbitfield flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  if (self->frame == 1) {
    new_buffer(GL_UNIFORM_BUFFER, NULL, 64);
    GL(glBufferStorage)(GL_UNIFORM_BUFFER, 64, NULL, flags);
    GL(glMapBufferRange)(GL_UNIFORM_BUFFER, 0, 64, flags);
  }
  GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
}

// For a compatibility context. Compiling the list draws nothing, and must catch no timestamp.
static void display_lists(game *self) {
  (void)self;
  GL(glNewList)(1, GL_COMPILE);
  push_group("compiled");
  GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
  pop_group();
  GL(glEndList)();
  push_group("called");
  GL(glCallList)(1);
  GL(glBegin)(GL_POINTS);
  GL(glVertex2f)(0, 0);
  GL(glEnd)();
  pop_group();
}

static void odd_groups(game *self) {
  if (self->frame > 1) pop_group();
  pop_group(); // one too many
  push_group("over the swap");
  char name[400];
  memset(name, 'x', sizeof name);
  GL(glPushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 0, sizeof name, name);
  pop_group();
  GL(glPushDebugGroup)(GL_DEBUG_SOURCE_APPLICATION, 0, 3, "a/bcd");
  pop_group();
  push_group("");
  pop_group();
  GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
}

static void deep_groups(game *self) {
  (void)self;
  for (int i = 0; i < 70; i++)
    push_group("deep");
  GL(glDrawArrays)(GL_TRIANGLES, 0, 3);
  for (int i = 0; i < 70; i++)
    pop_group();
}

static void compute(game *self) {
  const char *source = "#version 430\nlayout(local_size_x = 1) in; void main() {}";
  push_group("compile");
  GLuint program = GL(glCreateShaderProgramv)(GL_COMPUTE_SHADER, 1, &source);
  pop_group();
  push_group("compute");
  GL(glUseProgram)(program);
  GL(glDispatchCompute)(1, 1, 1);
  GL(glUseProgram)(self->program);
  GL(glDeleteProgram)(program);
  pop_group();
  push_group("wait");
  GL(glFinish)();
  pop_group();
  push_group("read");
  GL(glReadPixels)(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, (char[4]){0});
  pop_group();
}

void draw_extra(game *self, int which) {
  static void (*const frames[])(game *) = {kinds_of_draw, kinds_of_upload, persistent_mapping,
                                           display_lists, odd_groups,      deep_groups,
                                           compute};
  frames[which - 1](self);
}
