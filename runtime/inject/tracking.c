#include "inject/tracking.h"

#include "inject/frames.h"
#include "inject/reporting.h"
#include "inject/restart_indices.h"

static void count_unknown(fg_context *context, fg_counter counter, const char *reason) {
  context->counters[counter] += FG_UNKNOWN_MARK;
  context->unknown_reasons[counter] = reason;
}

static bool is_executed(const fg_context *context) {
  return context->list_mode != GL_COMPILE && !context->drops_call;
}

static int64_t triangles_of(GLenum mode, int64_t vertices) {
  switch (mode) {
  case GL_TRIANGLES:
    return vertices / 3;
  case GL_TRIANGLE_STRIP:
  case GL_TRIANGLE_FAN:
  case GL_POLYGON:
    return vertices - 2;
  case GL_QUADS:
    return vertices / 4 * 2;
  case GL_QUAD_STRIP:
    return vertices / 2 * 2 - 2;
  case GL_TRIANGLES_ADJACENCY:
    return vertices / 6;
  case GL_TRIANGLE_STRIP_ADJACENCY:
    return vertices / 2 - 2;
  default:
    return 0;
  }
}

void fg_count_draws(fg_context *context, GLenum mode, GLenum index_type, const GLsizei *counts,
                    GLsizei draws, GLsizei instances) {
  if (!is_executed(context)) return;
  context->counters[FG_COUNTER_DRAW_CALLS]++;
  bool is_list = mode == GL_TRIANGLES || mode == GL_QUADS || mode == GL_TRIANGLES_ADJACENCY;
  if (mode == GL_PATCHES) {
    count_unknown(context, FG_COUNTER_TRIANGLES,
                  "the program draws patches, which the GPU divides");
  } else if (index_type && context->restarts && !is_list && triangles_of(mode, 6) > 0 &&
             fg_restart_is_possible(context, index_type)) {
    count_unknown(context, FG_COUNTER_TRIANGLES, "the program draws strips with primitive restart");
  } else if (!counts) {
    fg_report_other_primitives();
  } else {
    for (GLsizei i = 0; i < draws && instances > 0; i++) {
      if (counts[i] > 0 && triangles_of(mode, 6) == 0) fg_report_other_primitives();
      int64_t triangles = triangles_of(mode, counts[i]);
      if (triangles > 0)
        context->counters[FG_COUNTER_TRIANGLES] += (uint64_t)(triangles * instances);
    }
  }
}

void fg_count_hidden_draw(fg_context *context) {
  if (!is_executed(context)) return;
  context->counters[FG_COUNTER_DRAW_CALLS]++;
  count_unknown(context, FG_COUNTER_TRIANGLES,
                "the program draws indirectly, from display lists or in immediate mode");
}

void fg_count_dispatch(fg_context *context) {
  if (is_executed(context)) context->counters[FG_COUNTER_DISPATCHES]++;
}

void fg_count_upload(fg_context *context, int64_t bytes) {
  if (bytes > 0) context->counters[FG_COUNTER_UPLOAD_BYTES] += (uint64_t)bytes;
}

// Pixels that come from a buffer were counted on their way into it.
void fg_count_image(fg_context *context, const void *pixels, uint64_t bytes) {
  if (!pixels || context->objects.buffers[FG_UNPACK_BUFFER_PLACE]) return;
  if (bytes == FG_UNKNOWN)
    count_unknown(context, FG_COUNTER_UPLOAD_BYTES,
                  "the program uploads pixels of an unusual type");
  else
    fg_count_upload(context, (int64_t)bytes);
}

void fg_count_map(fg_context *context, int64_t length, GLbitfield access) {
  if (!(access & GL_MAP_WRITE_BIT) || access & GL_MAP_FLUSH_EXPLICIT_BIT) return;
  if (access & GL_MAP_PERSISTENT_BIT) {
    context->maps_coherently = true;
    count_unknown(context, FG_COUNTER_UPLOAD_BYTES,
                  "the program writes through a persistent mapping, which passes no call");
  } else {
    fg_count_upload(context, length);
  }
}

void fg_count_whole_map(fg_context *context, const char *size_query, GLuint buffer, GLenum access) {
  if (access == GL_READ_ONLY || context->phase != FG_MEASURING) return;
  if (context->size_query != size_query)
    context->get_buffer_integer = (PFNGLGETBUFFERPARAMETERIVPROC)fg_context_get_proc(size_query);
  context->size_query = size_query;
  GLint size = 0;
  if (context->get_buffer_integer) context->get_buffer_integer(buffer, GL_BUFFER_SIZE, &size);
  fg_count_upload(context, size);
}

void fg_track_end(fg_context *context) {
  context->in_begin = false;
  if (is_executed(context)) context->holds_vertices = true;
  fg_count_hidden_draw(context);
}

void fg_track_push_group(fg_context *context, GLenum source, GLsizei length, const GLchar *name) {
  if (source == GL_DEBUG_SOURCE_APPLICATION || source == GL_DEBUG_SOURCE_THIRD_PARTY)
    fg_frames_push(context, name, length < 0 ? SIZE_MAX : (size_t)length);
}

void fg_track_delete(GLuint *binding, GLsizei count, const GLuint *names) {
  for (GLsizei i = 0; names && i < count; i++)
    if (names[i] == *binding) *binding = 0;
}

void fg_track_capability(fg_context *context, GLenum capability, bool on) {
  unsigned bit = 0;
  if (capability == GL_PRIMITIVE_RESTART) bit = FG_RESTART_AT_OWN_INDEX;
  if (capability == GL_PRIMITIVE_RESTART_FIXED_INDEX) bit = FG_RESTART_AT_FIXED_INDEX;
  context->restarts = on ? context->restarts | bit : context->restarts & ~bit;
}

void fg_track_new_list(fg_context *context, GLuint list, GLenum mode) {
  if (!list || context->list_mode || (mode != GL_COMPILE && mode != GL_COMPILE_AND_EXECUTE)) return;
  if (mode == GL_COMPILE_AND_EXECUTE) fg_frames_draw(context, context->draw_framebuffer);
  context->list_mode = mode;
}

bool fg_track_disjoint(fg_context *context, bool answer) {
  bool missed = context->disjoint_for_program;
  context->disjoint_for_timer |= answer;
  context->disjoint_for_program = false;
  return answer || missed;
}
