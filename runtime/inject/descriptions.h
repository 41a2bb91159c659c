// What tells one of a program's passes from another: its target and its shaders. Each different
// description gets a number, which a span carries, and is sent once. The runner names and pairs
// passes by them. It knows no graphics API, and any thread may call it.
#pragma once

#include "profiler/stream.h"

enum { FG_LABEL_SIZE = 128, FG_MAX_ATTACHMENTS = 10 };

// FNV-1a. Begin with FG_HASH_START.
#define FG_HASH_START 0xCBF29CE484222325U
uint64_t fg_hash(uint64_t hash, const void *bytes, size_t size);

// A linked program, or a pipeline.
typedef struct fg_shader_description {
  uint64_t hash;     // of its code: the same in every process
  const char *label; // may be NULL
  const char *const *uniforms;
  size_t uniform_count;
} fg_shader_description;

// Zero is an empty one. Free `shaders.items` to end it.
typedef struct fg_pass_description {
  struct fg_pass_target {
    char label[FG_LABEL_SIZE];
    uint32_t width, height, samples;
    // Static text, spelled as in OpenGL ("rgba16f", "depth24_stencil8"), or "window". Colour comes
    // first, and the rest are NULL. A dispatch has none.
    const char *formats[FG_MAX_ATTACHMENTS];
    bool is_dispatch;
  } target;
  FG_ARRAY(uint32_t) shaders; // ascending
} fg_pass_description;

// These two give the description's number, or 0 if there is no room for another.
uint32_t fg_describe_shader(const fg_shader_description *shader);
uint32_t fg_describe_pass(const fg_pass_description *pass);

// The `hash` of the shader that has this number, or 0.
uint64_t fg_described_shader_hash(uint32_t number);

// Does nothing with 0, or with a shader that the pass has already. False if memory runs out.
bool fg_pass_add_shader(fg_pass_description *pass, uint32_t shader);

// Writes those that this writer has not yet sent.
void fg_descriptions_put(fg_stream_writer *writer);
