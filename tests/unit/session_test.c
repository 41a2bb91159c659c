// The frame session on the fake timer: following a section stack, collecting and waiting.
#include <stdio.h>
#include <string.h>

#include "fake_timer.h"
#include "profiler/session.h"

enum { MOST_FRAMES = 8 };

typedef struct fixture {
  fake_timer *fake;
  fg_paths paths;
  fg_session session;

  // What the sink has seen.
  struct taken_frame {
    uint32_t index;
    fg_drop_reason dropped;
    char spans[128]; // each as "name:begin-end ", in boundaries
  } frames[MOST_FRAMES];
  size_t taken, polls;

  // What it does after a poll.
  size_t ready_after_polls; // if not 0, the timer has results from then on
  bool stops_on_loss;
} fixture;

static void take(void *self, fg_record *record) {
  fixture *test = self;
  assert_in_range(test->taken, 0, MOST_FRAMES - 1);
  struct taken_frame *frame = &test->frames[test->taken++];
  frame->index = record->index;
  frame->dropped = record->dropped;
  for (size_t i = 0; i < record->spans.count; i++) {
    const fg_span *span = &record->spans.items[i];
    size_t used = strlen(frame->spans);
    snprintf(frame->spans + used, sizeof frame->spans - used, "%s:%u-%u ",
             test->paths.nodes.items[span->path].name, span->begin, span->end);
  }
}

static bool after_poll(void *self) {
  fixture *test = self;
  test->polls++;
  if (test->polls == test->ready_after_polls) test->fake->status = FG_TIMER_READY;
  return !(test->stops_on_loss && test->session.lost);
}

static int set_up(void **state) {
  fixture *test = test_calloc(1, sizeof *test);
  test->fake = fake_open(64);
  test->fake->clock = 1;
  assert_true(fg_paths_init(&test->paths));
  fg_frame_sink sink = {test, take, after_poll};
  assert_true(fg_session_init(&test->session, &test->fake->table, NULL, &test->paths, sink));
  *state = test;
  return 0;
}

static int tear_down(void **state) {
  fixture *test = *state;
  fg_session_free(&test->session);
  fg_paths_free(&test->paths);
  fake_close(test->fake);
  test_free(test);
  return 0;
}

static void begin_frame(fixture *test) {
  test->fake->clock++;
  assert_true(fg_session_begin_frame(&test->session, FG_BOUNDARY_ASYNC));
}

static void run_frames(fixture *test, int count) {
  for (int i = 0; i < count; i++) {
    begin_frame(test);
    fg_session_end_frame(&test->session, true);
  }
}

static void push(fixture *test, const char *name) {
  fg_error error;
  assert_true(fg_stack_push(&test->session.stack, name, strlen(name), &error));
}

static void enter(fixture *test, const char *name) {
  fg_error error;
  const fg_section_stack *stack = &test->session.stack;
  uint32_t path;
  assert_true(fg_paths_child(stack->paths, stack->top, name, strlen(name), &path, &error));
  fg_session_enter(&test->session, path);
}

// Ends the frame, and collects it.
static void expect_spans(fixture *test, const char *spans) {
  size_t position = test->taken;
  fg_session_end_frame(&test->session, true);
  assert_true(fg_session_collect(&test->session, SIZE_MAX));
  assert_int_equal(test->taken, position + 1);
  assert_int_equal(test->frames[position].dropped, FG_NOT_DROPPED);
  assert_string_equal(test->frames[position].spans, spans);
}

static void entering_and_leaving_take_a_timestamp_each(void **state) {
  fixture *test = *state;
  begin_frame(test);
  enter(test, "a");
  enter(test, "b");
  fg_session_leave(&test->session);
  fg_session_leave(&test->session);
  expect_spans(test, "frame:0-5 a:1-4 b:2-3 ");
  assert_int_equal(test->session.expected_sections, 2);
}

static void a_refused_name_changes_nothing(void **state) {
  fixture *test = *state;
  fg_error error;
  begin_frame(test);
  assert_false(fg_stack_push(&test->session.stack, "", 0, &error));
  assert_false(fg_stack_push(&test->session.stack, "a\0b", 3, &error));
  assert_true(fg_stack_is_empty(&test->session.stack));
  assert_false(fg_stack_is_ahead(&test->session.stack));
  expect_spans(test, "frame:0-1 ");
}

static void following_the_stack_takes_one_timestamp(void **state) {
  fixture *test = *state;
  fg_section_stack *stack = &test->session.stack;
  begin_frame(test);
  push(test, "a");
  push(test, "b");
  fg_session_follow_stack(&test->session, true);
  assert_false(fg_stack_is_ahead(stack));

  // The stack ends up as it was, but that is a second entry into "b".
  fg_stack_pop(stack);
  push(test, "never entered");
  fg_stack_pop(stack);
  push(test, "b");
  assert_true(fg_stack_is_ahead(stack));
  fg_session_follow_stack(&test->session, true);
  expect_spans(test, "frame:0-3 a:1-3 b:1-2 b:2-3 ");
}

static void open_sections_go_on_in_the_next_frame(void **state) {
  fixture *test = *state;
  push(test, "a");
  begin_frame(test);
  fg_session_follow_stack(&test->session, false);
  enter(test, "b");
  expect_spans(test, "frame:0-2 a:0-2 b:1-2 ");

  fg_stack_pop(&test->session.stack);
  begin_frame(test);
  fg_session_follow_stack(&test->session, false);
  fg_stack_clear(&test->session.stack);
  expect_spans(test, "frame:0-1 a:0-1 ");

  assert_false(fg_stack_is_ahead(&test->session.stack));
  begin_frame(test);
  expect_spans(test, "frame:0-1 ");
}

static void dropping_affects_only_the_open_frame(void **state) {
  fixture *test = *state;
  fg_session_drop_frame(&test->session);
  run_frames(test, 1);
  begin_frame(test);
  enter(test, "a");
  fg_session_leave(&test->session);
  fg_session_drop_frame(&test->session);
  fg_session_end_frame(&test->session, true);
  assert_int_equal(test->session.expected_sections, 0);
  run_frames(test, 1);

  assert_true(fg_session_collect(&test->session, SIZE_MAX));
  const fg_drop_reason reasons[] = {FG_NOT_DROPPED, FG_DROP_INCOMPLETE, FG_NOT_DROPPED};
  assert_int_equal(test->taken, FG_COUNT(reasons));
  for (size_t i = 0; i < FG_COUNT(reasons); i++) {
    assert_int_equal(test->frames[i].index, i + 1);
    assert_int_equal(test->frames[i].dropped, reasons[i]);
  }
}

static void collecting_drops_the_oldest_frames_over_the_limit(void **state) {
  fixture *test = *state;
  test->fake->status = FG_TIMER_PENDING;
  run_frames(test, 5);
  assert_true(fg_session_collect(&test->session, 3));
  assert_int_equal(test->taken, 2);
  assert_int_equal(test->frames[1].index, 2);
  assert_int_equal(test->frames[1].dropped, FG_DROP_UNDELIVERED);
  assert_int_equal(fg_session_in_flight(&test->session), 3);
}

static void waiting_polls_until_the_frames_come(void **state) {
  fixture *test = *state;
  test->fake->status = FG_TIMER_PENDING;
  run_frames(test, 2);
  assert_int_equal(fg_session_wait(&test->session, 2), FG_WAIT_DONE);
  assert_int_equal(test->polls, 1);
  assert_int_equal(test->taken, 0);

  test->ready_after_polls = 4;
  assert_int_equal(fg_session_wait(&test->session, 1), FG_WAIT_DONE);
  assert_int_equal(test->polls, 5);
  assert_int_equal(test->taken, 2);
  assert_int_equal(test->frames[1].dropped, FG_NOT_DROPPED);
  assert_null(strchr(test->fake->calls, 'w'));
}

static void a_wait_that_times_out_keeps_the_frames(void **state) {
  fixture *test = *state;
  test->fake->status = FG_TIMER_PENDING;
  test->session.timeout = MS;
  run_frames(test, 1);
  assert_int_equal(fg_session_wait_all(&test->session), FG_WAIT_TIMED_OUT);
  assert_non_null(strchr(test->fake->calls, 'w'));
  assert_int_equal(test->taken, 0);

  test->fake->status = FG_TIMER_READY;
  assert_int_equal(fg_session_wait_all(&test->session), FG_WAIT_DONE);
  assert_int_equal(test->taken, 1);
  assert_int_equal(test->frames[0].dropped, FG_NOT_DROPPED);
}

static void a_lost_device_drops_every_frame_in_flight(void **state) {
  fixture *test = *state;
  test->fake->status = FG_TIMER_LOST;
  run_frames(test, 3);
  assert_int_equal(fg_session_wait(&test->session, 8), FG_WAIT_DONE);
  assert_true(test->session.lost);
  assert_int_equal(test->taken, 3);
  for (size_t i = 0; i < 3; i++)
    assert_int_equal(test->frames[i].dropped, FG_DROP_UNDELIVERED);
}

static void the_sink_can_stop_at_a_loss(void **state) {
  fixture *test = *state;
  test->fake->status = FG_TIMER_LOST;
  test->stops_on_loss = true;
  run_frames(test, 3);
  assert_int_equal(fg_session_wait(&test->session, 0), FG_WAIT_STOPPED);
  assert_false(fg_session_collect(&test->session, 0));
  assert_int_equal(test->taken, 0);
}

#define SESSION_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      SESSION_TEST(entering_and_leaving_take_a_timestamp_each),
      SESSION_TEST(a_refused_name_changes_nothing),
      SESSION_TEST(following_the_stack_takes_one_timestamp),
      SESSION_TEST(open_sections_go_on_in_the_next_frame),
      SESSION_TEST(dropping_affects_only_the_open_frame),
      SESSION_TEST(collecting_drops_the_oldest_frames_over_the_limit),
      SESSION_TEST(waiting_polls_until_the_frames_come),
      SESSION_TEST(a_wait_that_times_out_keeps_the_frames),
      SESSION_TEST(a_lost_device_drops_every_frame_in_flight),
      SESSION_TEST(the_sink_can_stop_at_a_loss),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
