#include "inject/context_timer.h"

#include <string.h>

#include "inject/gl_functions.h"
#include "timers/gl_timer.h"

// The timer reads a flag that reading clears, and the program may want it too.
static void get_integers(GLenum name, GLint *values) {
  fg_current->get_integers(name, values);
  if (name != GL_GPU_DISJOINT_EXT) return;
  fg_current->disjoint_for_program |= *values != 0;
  *values |= fg_current->disjoint_for_timer;
  fg_current->disjoint_for_timer = false;
}

void fg_context_gen_queries(GLsizei count, GLuint *queries) {
  fg_gl_make_names(fg_current->gen_queries, fg_current->delete_queries, count, queries);
}

// Queries go with their context, which may no longer be current when its session is freed.
static void keep_queries(GLsizei count, const GLuint *queries) {
  (void)count, (void)queries;
}

static fg_proc get_timer_proc(const char *name) {
  if (strcmp(name, "glGetIntegerv") == 0) return (fg_proc)get_integers;
  if (strstr(name, "glDeleteQueries") == name) return (fg_proc)keep_queries;
  fg_proc real = fg_context_get_proc(name);
  if (!real || strcmp(name, "glGenQueries") != 0) return real;
  fg_current->gen_queries = (PFNGLGENQUERIESPROC)real;
  fg_current->delete_queries = (PFNGLDELETEQUERIESPROC)fg_context_get_proc("glDeleteQueries");
  return fg_current->delete_queries ? (fg_proc)fg_context_gen_queries : NULL;
}

bool fg_context_timer_create(fg_error *error) {
  return fg_gl_timer_create(&fg_current->timer, get_timer_proc, error);
}
