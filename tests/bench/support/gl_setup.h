// What the benchmarks' hand-written OpenGL programs share: a context, a target and one shader.
#pragma once

#include <glad/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "platform/platform.h"

static void open_context(GladGLContext *gl, int device) {
  fg_error error = {0};
  if (!fg_platform_egl.open(device, &error) || !gladLoadGLContext(gl, fg_platform_egl.get_proc)) {
    fprintf(stderr, "error: no context: %s\n", error.message);
    exit(3);
  }
}

static void attach(const GladGLContext *gl, GLuint program, GLenum stage, const char *source) {
  GLuint shader = gl->CreateShader(stage);
  gl->ShaderSource(shader, 1, &source, NULL);
  gl->CompileShader(shader);
  gl->AttachShader(program, shader);
}

static void add_attachment(const GladGLContext *gl, GLenum point, GLenum format, int width,
                           int height) {
  GLuint storage;
  gl->GenRenderbuffers(1, &storage);
  gl->BindRenderbuffer(GL_RENDERBUFFER, storage);
  gl->RenderbufferStorage(GL_RENDERBUFFER, format, width, height);
  gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, storage);
}

// Returns the program, which is in use.
static GLuint set_up(const GladGLContext *gl, int width, int height, const char *vertex,
                     const char *fragment) {
  GLuint framebuffer, vertex_array, program = gl->CreateProgram();
  gl->GenFramebuffers(1, &framebuffer);
  gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  add_attachment(gl, GL_COLOR_ATTACHMENT0, GL_RGBA8, width, height);
  add_attachment(gl, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, width, height);
  gl->Viewport(0, 0, width, height);
  gl->GenVertexArrays(1, &vertex_array);
  gl->BindVertexArray(vertex_array);
  attach(gl, program, GL_VERTEX_SHADER, vertex);
  attach(gl, program, GL_FRAGMENT_SHADER, fragment);
  gl->LinkProgram(program);
  gl->UseProgram(program);
  return program;
}
