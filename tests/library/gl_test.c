// The public calls, on a real OpenGL driver.
#include <framegate/gl.h>
#include <pthread.h>
#include <stdatomic.h>

#include "setup/gl_setup.h"

#include "expect.h"

// The linker sends the library's allocations here.
static atomic_long allocations, failing_allocation;
// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names
#define WRAP(name, parameters, arguments)                                        \
  void *__real_##name parameters;                                                \
  void *__wrap_##name parameters {                                               \
    return ++allocations == failing_allocation ? NULL : __real_##name arguments; \
  }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)

static fg_profiler *create(fg_gl_timer timer) {
  fg_profiler *made = fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress, .timer = timer});
  assert_non_null(made);
  return made;
}

static bool section(fg_profiler *profiler, const char *name, int draws) {
  bool begun = fg_section_begin(profiler, name);
  draw(draws);
  return fg_section_end(profiler) && begun;
}

static bool frame(fg_profiler *profiler, int draws) {
  bool sound = fg_frame_begin(profiler);
  sound &= section(profiler, "one", draws);
  sound &= section(profiler, "four", 4 * draws);
  return fg_frame_end(profiler) && sound;
}

static void check_four_times(bool es) {
  open_context(es);
  fg_profiler *profiler = create(FG_GL_TIMER_AUTO);
  for (int i = 0; i < RATIO_FRAMES; i++)
    assert_true(frame(profiler, 1));
  expect_four_times(profiler);
  fg_profiler_destroy(profiler);
  assert_int_equal(glGetError(), GL_NO_ERROR);
}

UNIT_TEST(four_times_the_work_reads_as_longer_on_gles) {
  if (!strstr(eglQueryString(open_display(), EGL_CLIENT_APIS), "OpenGL_ES")) skip();
  check_four_times(true);
}

UNIT_TEST(four_times_the_work_reads_as_longer) {
  check_four_times(false);
}

UNIT_TEST(the_timer_check_leaves_the_state_alone) {
  const GLenum names[] = {GL_CURRENT_PROGRAM,
                          GL_VERTEX_ARRAY_BINDING,
                          GL_VIEWPORT,
                          GL_COLOR_WRITEMASK,
                          GL_BLEND,
                          GL_BLEND_DST_ALPHA,
                          GL_SCISSOR_TEST,
                          GL_CULL_FACE,
                          GL_RENDERBUFFER_BINDING,
                          GL_DRAW_FRAMEBUFFER_BINDING};
  GLint values[2][sizeof names / sizeof *names][4] = {0};
  open_context(false);
  glViewport(1, 2, 3, 4);
  glColorMask(0, 1, 0, 0);
  glDisable(GL_BLEND);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_CULL_FACE);
  for (int after = 0; after < 2; after++) {
    if (after) fg_profiler_destroy(create(FG_GL_TIMER_AUTO));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
      glGetIntegerv(names[i], values[after][i]);
  }
  assert_memory_equal(values[0], values[1], sizeof values[0]);
  assert_int_equal(glGetError(), GL_NO_ERROR);
  open_context(false);
}

static void slow_result(GLuint query, GLenum name, GLuint64 *result) {
  glGetQueryObjectui64v(query, name, result);
  *result /= 1000;
}

static fg_gl_proc get_slow_clock(const char *name) {
  bool result = strcmp(name, "glGetQueryObjectui64v") == 0;
  return result ? (fg_gl_proc)slow_result : eglGetProcAddress(name);
}

UNIT_TEST(a_clock_that_fails_the_check_gives_no_gpu_time) {
  fg_profiler *profiler = fg_gl_create(&(fg_gl_desc){.get_proc = get_slow_clock});
  assert_true(frame(profiler, 1));
  const fg_section *root = next_frame(profiler)->root;
  assert_true(isnan(root->duration));
  assert_true(isnan(root->children->duration));
  assert_true(root->cpu_duration > 0);
  fg_profiler_destroy(profiler);
}

UNIT_TEST(a_frame_is_a_tree) {
  fg_profiler *profiler = create(FG_GL_TIMER_SERIAL);
  char name[] = "light";
  fg_frame_begin(profiler);
  fg_section_begin(profiler, "shadows");
  section(profiler, name, 1);
  section(profiler, name, 1);
  name[0] = 'n';
  fg_section_end(profiler);
  section(profiler, "100%s", 1);
  assert_null(fg_frame_poll(profiler));
  fg_frame_end(profiler);

  const fg_frame *polled = next_frame(profiler);
  const fg_section *root = polled->root, *shadows = root->children, *first = shadows->children;
  const fg_section *second = first->next, *post = shadows->next;
  assert_int_equal(polled->index, 1);
  assert_string_equal(second->name, "light");
  assert_null(root->parent);
  assert_null(root->next);
  assert_null(second->next);
  assert_null(post->children);
  assert_null(post->next);
  assert_ptr_equal(second->parent, shadows);
  assert_ptr_equal(post->parent, root);
  const double times[] = {root->start, shadows->start, first->start, first->end, second->start,
                          second->end, shadows->end,   post->start,  post->end,  root->end};
  for (size_t i = 1; i < sizeof times / sizeof *times; i++)
    assert_true(times[i - 1] <= times[i]);
  assert_true(first->duration > 0);
  assert_true(fabs(first->end - first->start - first->duration) < 1e-9);
  assert_true(polled->frame_time >= root->cpu_duration);

  char text[1024] = {0}, names[5][16];
  FILE *file = fmemopen(text, sizeof text, "w");
  fg_frame_print(polled, file);
  fclose(file);
  int found = sscanf(text, "%7c%*[^\n]%10c%*[^\n]%10c%*[^\n]%10c%*[^\n]%8c", names[0], names[1],
                     names[2], names[3], names[4]);
  assert_int_equal(found, 5);
  const char *wanted[] = {"frame 1", "\n  shadows", "\n    light", "\n    light", "\n  100%s"};
  for (int i = 0; i < 5; i++)
    assert_memory_equal(names[i], wanted[i], strlen(wanted[i]));
  fg_profiler_destroy(profiler);
}

static void expect_recovery(fg_profiler *profiler, const char *reason) {
  assert_false(fg_frame_end(profiler));
  expect_text(fg_last_error(), reason);
  assert_true(frame(profiler, 0));
  expect_dropped(profiler, reason);
  expect_measured(profiler);
}

UNIT_TEST(misuse_gives_an_error_and_drops_its_frame_alone) {
  fg_profiler *profiler = create(FG_GL_TIMER_ASYNC);
  expect_refused(fg_section_begin(profiler, "a"), "fg_section_begin: no frame is open");
  expect_refused(fg_section_end(profiler), "fg_section_end: no frame is open");
  expect_refused(fg_frame_end(profiler), "fg_frame_end: no frame is open");

  fg_frame_begin(profiler);
  assert_false(fg_section_end(profiler));
  expect_recovery(profiler, "fg_section_end: no section is open");
  fg_frame_begin(profiler);
  fg_section_begin(profiler, "open");
  expect_recovery(profiler, "section \"open\" is still open");
  fg_frame_begin(profiler);
  assert_false(fg_profiler_wait(profiler));
  expect_recovery(profiler, "a frame is open");

  char long_name[257] = {0};
  memset(long_name, 'a', 256);
  const char *names[] = {NULL, "", long_name}, *reasons[] = {"NULL", "not 0", "not 256"};
  for (int i = 0; i < 3; i++) {
    fg_frame_begin(profiler);
    assert_false(section(profiler, names[i], 0));
    expect_recovery(profiler, reasons[i]);
  }
  fg_frame_begin(profiler);
  for (int depth = 1; depth <= 65; depth++)
    assert_int_equal(fg_section_begin(profiler, "deep"), depth <= 64);
  expect_recovery(profiler, "limit of 64");

  fg_frame_begin(profiler);
  fg_section_begin(profiler, "open");
  expect_refused(fg_frame_begin(profiler), "the last frame is still open");
  assert_true(section(profiler, "a", 0));
  assert_true(fg_frame_end(profiler));
  expect_dropped(profiler, "the last frame is still open");
  const fg_frame *twice = next_frame(profiler);
  assert_null(twice->dropped);
  fg_frame_recycle(profiler, twice);
  fg_frame_recycle(profiler, twice);
  expect_text(fg_last_error(), "given back already");

  const fg_totals *totals = fg_profiler_totals(profiler);
  assert_int_equal(totals->dropped, 8);
  assert_int_equal(totals->measured, 8);
  assert_int_equal(totals->in_flight, 0);
  expect_refused(fg_profiler_memory(profiler), "OpenGL has no figures");
  fg_frame_begin(profiler);
  fg_profiler_destroy(profiler);
  assert_int_equal(glGetError(), GL_NO_ERROR);
}

static fg_gl_proc get_nothing(const char *name) {
  (void)name;
  return NULL;
}

UNIT_TEST(a_bad_description_is_refused_and_null_is_safe) {
  fg_gl_get_proc get = eglGetProcAddress;
  expect_refused(fg_gl_create(NULL), "the description is NULL");
  expect_refused(fg_gl_create(&(fg_gl_desc){0}), "get_proc is needed");
  expect_refused(fg_gl_create(&(fg_gl_desc){.get_proc = get_nothing}), "lacks glGetString");
  expect_refused(fg_gl_create(&(fg_gl_desc){.get_proc = get, .timer = 7}), "timer is 7");
  expect_refused(fg_gl_create(&(fg_gl_desc){.get_proc = get, .reserved[7] = &get}),
                 "later release");
  eglReleaseThread();
  expect_refused(fg_gl_create(&(fg_gl_desc){.get_proc = get}), "no OpenGL context is current");
  open_context(false);

  expect_refused(frame(NULL, 0), "the profiler is NULL");
  assert_false(fg_profiler_wait(NULL) || fg_frame_poll(NULL) || fg_profiler_memory(NULL));
  assert_int_equal(fg_profiler_totals(NULL)->measured, 0);
  fg_frame_recycle(NULL, NULL);
  fg_frame_print(NULL, stdout);
  fg_profiler_destroy(NULL);
}

UNIT_TEST(a_caller_that_never_polls_stops_allocating) {
  enum { SETTLED = 70, FRAMES = 500 };
  fg_profiler *profiler = create(FG_GL_TIMER_ASYNC);
  long settled = 0;
  for (int i = 0; i < FRAMES; i++) {
    if (i == SETTLED) settled = allocations;
    assert_true(frame(profiler, 0));
    assert_true(fg_profiler_wait(profiler));
  }
  assert_true(settled > 0);
  assert_int_equal(allocations, settled);
  assert_int_equal(fg_profiler_totals(profiler)->unread, FRAMES - 64);
  assert_int_equal(next_frame(profiler)->index, FRAMES - 63);
  fg_profiler_destroy(profiler);
}

UNIT_TEST(a_frame_that_never_ends_stops_growing) {
  fg_profiler *profiler = create(FG_GL_TIMER_ASYNC);
  fg_frame_begin(profiler);
  int entered = 0;
  while (entered <= 100000 && section(profiler, "again", 0))
    entered++;
  assert_int_equal(entered, 100000);
  expect_text(fg_last_error(), "limit of 100000 sections");
  fg_profiler_destroy(profiler);
}

UNIT_TEST(any_allocation_may_fail) {
  for (long nth = 1;; nth++) {
    failing_allocation = allocations + nth;
    fg_profiler *profiler =
        fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress, .timer = FG_GL_TIMER_ASYNC});
    frame(profiler, 0);
    fg_profiler_wait(profiler);
    const fg_frame *polled = fg_frame_poll(profiler);
    if (polled && !polled->dropped) assert_string_equal(polled->root->children->next->name, "four");
    bool reached = allocations >= failing_allocation;
    failing_allocation = 0;
    if (profiler) assert_true(frame(profiler, 0));
    fg_profiler_destroy(profiler);
    if (reached) continue;
    assert_true(nth > 10);
    return;
  }
}

// These two give what went wrong, or NULL: cmocka's asserts work only on the main thread.
static char *check_own_frame(fg_profiler *profiler, const char *name, uint64_t index) {
  if (!fg_frame_begin(profiler)) return "fg_frame_begin failed";
  if (!section(profiler, name, 0)) return "a section failed";
  if (!fg_frame_end(profiler)) return "fg_frame_end failed";
  if (!fg_profiler_wait(profiler)) return "fg_profiler_wait failed";
  const fg_frame *polled = fg_frame_poll(profiler);
  if (!polled) return "no frame came";
  if (polled->index != index) return "a frame came out of order";
  if (polled->dropped) return "a frame was dropped";
  if (strcmp(polled->root->children->name, name) != 0) return "it saw another thread's section";
  fg_frame_recycle(profiler, polled);
  return NULL;
}

static void *profile_alone(void *name) {
  open_context(false);
  fg_profiler *profiler =
      fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress, .timer = FG_GL_TIMER_SERIAL});
  char *problem = *fg_last_error() ? "it began with an error" : NULL;
  for (uint64_t index = 1; index <= 40 && !problem; index++)
    problem = check_own_frame(profiler, name, index);
  fg_profiler_destroy(profiler);
  eglReleaseThread();
  return problem;
}

UNIT_TEST(threads_each_have_a_profiler) {
  char names[][2] = {"a", "b", "c"};
  pthread_t threads[3];
  fg_frame_end(NULL);
  for (int i = 0; i < 3; i++)
    assert_int_equal(pthread_create(&threads[i], NULL, profile_alone, names[i]), 0);
  for (int i = 0; i < 3; i++) {
    void *problem;
    assert_int_equal(pthread_join(threads[i], &problem), 0);
    if (problem) fail_msg("thread %s: %s", names[i], (char *)problem);
  }
}

// The argument is a pattern of tests to leave out.
int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_skip_filter(argv[1]);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(four_times_the_work_reads_as_longer_on_gles),
      cmocka_unit_test(four_times_the_work_reads_as_longer),
      cmocka_unit_test(the_timer_check_leaves_the_state_alone),
      cmocka_unit_test(a_clock_that_fails_the_check_gives_no_gpu_time),
      cmocka_unit_test(a_frame_is_a_tree),
      cmocka_unit_test(misuse_gives_an_error_and_drops_its_frame_alone),
      cmocka_unit_test(a_bad_description_is_refused_and_null_is_safe),
      cmocka_unit_test(a_caller_that_never_polls_stops_allocating),
      cmocka_unit_test(a_frame_that_never_ends_stops_growing),
      cmocka_unit_test(any_allocation_may_fail),
      cmocka_unit_test(threads_each_have_a_profiler),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
