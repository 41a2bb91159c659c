// Follows the storage of textures, renderbuffers and buffers, their labels, and what framebuffers
// have attached. object_calls.lua says which hook calls which.
#pragma once

#include "inject/bindings.h"

// What a call gives a texture or a renderbuffer.
typedef struct fg_image_storage {
  GLenum target; // 0 if the call names only the object
  GLenum format, type;
  GLsizei width, height, depth, samples;
  GLint level;
  GLsizei levels;     // of immutable storage, which has all its faces too; otherwise 0
  GLsizei image_size; // of compressed data; otherwise 0
} fg_image_storage;

void fg_store_image(fg_context *context, GLenum kind, GLuint name, fg_image_storage storage);
void fg_store_mipmaps(fg_context *context, GLuint name);
// `target` may be 0.
void fg_store_buffer(fg_context *context, GLuint name, GLenum target, int64_t bytes);

// A negative length is that of a text with a zero at its end.
void fg_label_object(fg_context *context, GLenum kind, GLuint name, GLsizei length,
                     const GLchar *label);

typedef struct fg_attachment {
  GLenum kind;
  GLuint name; // 0 detaches
  GLint level;
} fg_attachment;

void fg_attach(fg_context *context, GLuint framebuffer, GLenum point, fg_attachment image);
void fg_describe_framebuffer(fg_context *context, GLuint framebuffer,
                             struct fg_pass_target *target);
