// Keeps the sources of a program's shaders, which it may delete once they are linked. It does so
// only in a run with draws or experiments. source_calls.lua says which hook calls which.
#pragma once

#include "inject/context.h"
#include "inject/draws.h"

// What is kept of a shader, or of a program as it was last linked.
typedef struct fg_sources {
  uint32_t number; // of a program, in the order of creation
  size_t count;
  struct fg_source {
    fg_source_stage stage;
    char *text; // NULL for a binary
  } shaders[2 * FG_STAGES];
  char shader_label[FG_LABEL_SIZE]; // of its last stage that has one
  bool is_sent;
  struct fg_flat_twin *twin; // these two are made when first needed, each in one block
  struct fg_sampler_list *samplers;
} fg_sources;

extern const GLenum fg_stage_types[FG_SOURCE_STAGES]; // 0 for those that only Vulkan has

void fg_sources_note_shader(fg_context *context, GLuint shader, GLenum type);
void fg_sources_note_program(fg_context *context, GLuint program);
// `lengths` may be NULL. It also takes a program that glCreateShaderProgramv has made.
void fg_sources_note_text(fg_context *context, GLuint name, GLsizei count,
                          const GLchar *const *texts, const GLint *lengths);
void fg_sources_note_link(fg_context *context, GLuint program, bool from_binary);
void fg_sources_free(fg_sources *sources);

// These two need the lock of the objects. NULL if the program is not known.
fg_sources *fg_sources_of(fg_context *context, GLuint program);
bool fg_sources_contain(const fg_sources *sources, fg_source_stage stage, const char *word);

// The program that runs each stage of a draw, or of a dispatch, or 0. Returns the pipeline, if they
// come from one.
GLuint fg_sources_programs(fg_context *context, bool of_dispatch,
                           GLuint programs[FG_SOURCE_STAGES]);
// Sends the sources of what is about to run, unless that has been done, and gives their number.
uint32_t fg_sources_send(fg_context *context, bool of_dispatch);
