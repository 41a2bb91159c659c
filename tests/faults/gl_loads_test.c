// The timer check's OpenGL loads, in contexts that their owner has left in an awkward state.
// tests/library/gl_test.c covers the drawing state, through the public calls.
#include "timers/gl_loads.h"

#include <string.h>

#include "setup/gl_setup.h"
#include "unit/unit.h"

enum { RANGE = 256 }; // a multiple of any driver's alignment

static GLint integer(GLenum name) {
  GLint value = 0;
  glGetIntegerv(name, &value);
  return value;
}

static GLint64 first_binding(GLenum name) {
  GLint64 value = 0;
  glGetInteger64i_v(name, 0, &value);
  return value;
}

static void check_compute(bool es) {
  open_context(es);
  if (10 * integer(GL_MAJOR_VERSION) + integer(GL_MINOR_VERSION) < (es ? 31 : 43)) skip();
  GLuint buffers[2];
  glGenBuffers(2, buffers);
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[0]);
  glBufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)2 * RANGE, NULL, GL_STATIC_DRAW);
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, buffers[0], RANGE, RANGE);
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffers[1]);

  fg_loads loads;
  fg_error error;
  assert_true(fg_gl_loads_create(&loads, eglGetProcAddress, FG_GL_RUNNER_CONTEXT, &error));
  assert_true(loads.has_compute);
  loads.issue(loads.self, &(fg_load){.kind = FG_LOAD_DRAW, .units = 1, .rows = 1, .loops = 1});
  loads.issue(loads.self, &(fg_load){.kind = FG_LOAD_COMPUTE, .units = 2, .loops = 1});
  glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
  const float *result =
      glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof(float), GL_MAP_READ_BIT);
  assert_non_null(result);
  assert_exactly(*result, 0.13F); // one turn of the shader's loop, from 0
  glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
  loads.destroy(loads.self);

  assert_int_equal(integer(GL_SHADER_STORAGE_BUFFER_BINDING), buffers[1]);
  assert_int_equal(first_binding(GL_SHADER_STORAGE_BUFFER_BINDING), buffers[0]);
  assert_int_equal(first_binding(GL_SHADER_STORAGE_BUFFER_START), RANGE);
  assert_int_equal(first_binding(GL_SHADER_STORAGE_BUFFER_SIZE), RANGE);
  assert_int_equal(glGetError(), GL_NO_ERROR);
}

UNIT_TEST(compute_runs_and_restores_the_storage_bindings) {
  check_compute(false);
}

UNIT_TEST(compute_runs_and_restores_the_storage_bindings_on_gles) {
  if (!strstr(eglQueryString(open_display(), EGL_CLIENT_APIS), "OpenGL_ES")) skip();
  check_compute(true);
}

UNIT_TEST(a_deleted_program_in_use_is_kept_for_an_engine_but_not_for_the_runner) {
  open_context(false);
  GLint program = integer(GL_CURRENT_PROGRAM);
  glDeleteProgram((GLuint)program);
  fg_loads loads;
  fg_error error;
  assert_false(fg_gl_loads_create(&loads, eglGetProcAddress, FG_GL_ENGINE_CONTEXT, &error));
  assert_int_equal(integer(GL_CURRENT_PROGRAM), program);

  assert_true(fg_gl_loads_create(&loads, eglGetProcAddress, FG_GL_RUNNER_CONTEXT, &error));
  loads.destroy(loads.self);
  assert_int_equal(integer(GL_CURRENT_PROGRAM), 0);
  assert_int_equal(glGetError(), GL_NO_ERROR);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(compute_runs_and_restores_the_storage_bindings),
      cmocka_unit_test(compute_runs_and_restores_the_storage_bindings_on_gles),
      cmocka_unit_test(a_deleted_program_in_use_is_kept_for_an_engine_but_not_for_the_runner),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
