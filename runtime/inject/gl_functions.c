#include "inject/gl_functions.h"

enum { SPARED_NAMES = 1024 };

void fg_gl_load(fg_gl *gl, fg_context *context) {
  gl->context = context;
#define LOAD(type, name) gl->name = (PFNGL##type##PROC)fg_context_get_proc("gl" #name);
  FG_GL_FUNCTIONS(LOAD)
}

void fg_gl_make_names(PFNGLGENQUERIESPROC make, PFNGLDELETEQUERIESPROC delete_names, GLsizei count,
                      GLuint *names) {
  GLuint spared[SPARED_NAMES];
  make(SPARED_NAMES, spared);
  make(count, names);
  delete_names(SPARED_NAMES, spared);
}
