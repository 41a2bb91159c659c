// The sender, with no session: the test stands in for the runner, with a socket and files of its
// own.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fake_timer.h"
#include "profiler/sender.h"
#include "profiler/stream_reader.h"

enum { EVERY_WAY = FG_SEND_TO_SOCKET | FG_SEND_TO_PIPE | FG_SEND_TO_CAPTURE };
static const fg_stream_source SOURCE = {.api = "gl", .mode = FG_BOUNDARY_ASYNC};
static const char ONE_FRAME[] = "source frame(30) end ";

static char folder[32], pipe_path[64], capture_path[64];
static int listener;

static int set_up(void **state __attribute__((unused))) {
  snprintf(folder, sizeof folder, "/tmp/framegate-sender-XXXXXX");
  assert_non_null(mkdtemp(folder));
  snprintf(pipe_path, sizeof pipe_path, "%s/pipe", folder);
  snprintf(capture_path, sizeof capture_path, "%s/capture", folder);

  // The folder's name is unique, so it also names the abstract socket.
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  memcpy(address.sun_path + 1, folder, strlen(folder));
  socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(folder));
  listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
  assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
  assert_int_equal(listen(listener, 4), 0);

  setenv("FRAMEGATE_SOCKET", folder, 1);
  setenv("FRAMEGATE_PIPE", pipe_path, 1);
  setenv("FRAMEGATE_CAPTURE", capture_path, 1);
  unsetenv("FRAMEGATE_TURNS");
  return 0;
}

static int tear_down(void **state __attribute__((unused))) {
  close(listener);
  unlink(pipe_path);
  unlink(capture_path);
  return rmdir(folder);
}

static int accept_sender(void) {
  int connection = accept(listener, NULL, NULL);
  assert_int_not_equal(connection, -1);
  return connection;
}

// Reads a stream to its end, closes it, and compares a word for each of its records.
static void expect_stream(int descriptor, const char *expected) {
  static const char *const kinds[] = {
      [FG_STREAM_SOURCE] = "source", [FG_STREAM_FRAME] = "frame", [FG_STREAM_WARNING] = "warning",
      [FG_STREAM_HINT] = "hint",     [FG_STREAM_LOST] = "lost",   [FG_STREAM_END] = "end"};
  assert_int_not_equal(descriptor, -1);
  fg_paths paths;
  assert_true(fg_paths_init(&paths));
  fg_stream_reader *reader = fg_stream_reader_create(&paths);
  char bytes[1024];
  for (ssize_t size; (size = read(descriptor, bytes, sizeof bytes)) > 0;)
    assert_true(fg_stream_feed(reader, bytes, (size_t)size));
  close(descriptor);

  char seen[256] = "";
  FILE *words = fmemopen(seen, sizeof seen, "w");
  fg_stream_event event;
  fg_error error;
  while (fg_stream_next(reader, &event, &error) == FG_STREAM_EVENT) {
    fputs(kinds[event.type], words);
    if (event.about.flags & FG_SOURCE_TAKES_TURNS) fputs("(turns)", words);
    if (event.record) fprintf(words, "(%g)", span_gpu(event.record, 1));
    fputc(' ', words);
  }
  fclose(words);
  assert_int_equal(fg_stream_unread(reader), 0);
  fg_stream_reader_destroy(reader);
  fg_paths_free(&paths);
  assert_string_equal(seen, expected);
}

// Its one section takes 30 ns.
static void put_frame(fg_sender *sender) {
  fg_paths paths;
  fg_error error;
  uint32_t path;
  assert_true(fg_paths_init(&paths));
  assert_true(fg_paths_child(&paths, FG_ROOT_PATH, "world", strlen("world"), &path, &error));
  fake_timer *fake = fake_open(64);
  fake_frame(fake, 10, 30);
  fg_sender_put_frame(sender, &paths, fake_poll(fake));
  fake_close(fake);
  fg_paths_free(&paths);
}

static void wait_for(pid_t child) {
  int status;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_int_equal(status, 0);
}

// A process opens its stream file only once, so each case takes a process of its own.
static void send_a_frame_from_a_child(unsigned ways) {
  pid_t child = fork();
  if (child == 0) {
    fg_sender sender;
    fg_sender_open(&sender, ways);
    fg_sender_put_source(&sender, SOURCE);
    put_frame(&sender);
    fg_sender_close(&sender);
    _exit(0);
  }
  wait_for(child);
}

static void expect_no_file(const char *path) {
  assert_int_equal(access(path, F_OK), -1);
}

UNIT_TEST(the_socket_and_a_capture_get_the_same_stream) {
  send_a_frame_from_a_child(EVERY_WAY);
  expect_stream(accept_sender(), ONE_FRAME);
  expect_stream(open(capture_path, O_RDONLY), ONE_FRAME);
  expect_no_file(pipe_path);
}

UNIT_TEST(the_pipe_stands_in_for_the_socket) {
  unsetenv("FRAMEGATE_SOCKET");
  send_a_frame_from_a_child(EVERY_WAY);
  expect_stream(open(pipe_path, O_RDONLY), ONE_FRAME);
  expect_no_file(capture_path);
}

UNIT_TEST(a_capture_alone_leaves_the_runner_out) {
  send_a_frame_from_a_child(FG_SEND_TO_CAPTURE);
  expect_stream(open(capture_path, O_RDONLY), ONE_FRAME);
  assert_int_equal(accept(listener, NULL, NULL), -1);
  expect_no_file(pipe_path);
}

UNIT_TEST(a_closed_sender_writes_nothing) {
  unsetenv("FRAMEGATE_SOCKET");
  fg_sender sender;
  assert_false(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  assert_false(fg_sender_put_source(&sender, SOURCE));
  put_frame(&sender);
  fg_sender_put_unavailable(&sender, "gpu", "no timestamps");
  fg_sender_put_lost(&sender);
  assert_null(sender.writer.bytes.items);
  assert_false(fg_sender_flush(&sender));
  fg_sender_close(&sender);
  expect_no_file(pipe_path);
  expect_no_file(capture_path);
}

UNIT_TEST(a_loss_and_the_end_are_told_once) {
  fg_sender sender;
  assert_true(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  assert_true(fg_sender_put_source(&sender, SOURCE));
  fg_sender_put_lost(&sender);
  fg_sender_put_lost(&sender);
  fg_sender_put_end(&sender);
  fg_sender_close(&sender);
  expect_stream(accept_sender(), "source lost end ");
}

UNIT_TEST(a_hint_needs_no_source_and_no_end) {
  fg_sender sender;
  assert_true(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  fg_sender_put_note(&sender, FG_STREAM_HINT, "context");
  fg_sender_close(&sender);
  expect_stream(accept_sender(), "hint ");
}

UNIT_TEST(each_byte_from_the_runner_is_one_turn) {
  setenv("FRAMEGATE_TURNS", "1", 1);
  fg_sender sender;
  assert_true(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  fg_sender_put_source(&sender, SOURCE);
  assert_true(fg_sender_flush(&sender));
  int runner = accept_sender();
  assert_int_equal(write(runner, "gg", 2), 2);
  shutdown(runner, SHUT_WR);
  fg_sender_await_turn(&sender);
  fg_sender_await_turn(&sender);
  assert_true(fg_sender_takes_turns(&sender));
  fg_sender_await_turn(&sender);
  assert_false(fg_sender_is_open(&sender));
  assert_false(fg_sender_takes_turns(&sender));
  fg_sender_close(&sender);
  expect_stream(runner, "source(turns) ");
}

UNIT_TEST(it_closes_without_a_signal_when_the_runner_has_gone) {
  fg_sender sender;
  assert_true(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  close(accept_sender());
  fg_sender_put_source(&sender, SOURCE);
  assert_false(fg_sender_flush(&sender));
  fg_sender_close(&sender);
}

UNIT_TEST(a_forked_child_does_not_speak_for_its_parent) {
  fg_sender sender;
  assert_true(fg_sender_open(&sender, FG_SEND_TO_SOCKET));
  fg_sender_put_source(&sender, SOURCE);
  pid_t child = fork();
  if (child == 0) {
    fg_sender_put_note(&sender, FG_STREAM_WARNING, "from the child");
    fg_sender_close(&sender);
    _exit(0);
  }
  wait_for(child);
  put_frame(&sender);
  fg_sender_close(&sender);
  expect_stream(accept_sender(), ONE_FRAME);
}

UNIT_TEST(a_requested_mode_holds_only_for_the_checked_renderer) {
  unsetenv("FRAMEGATE_TIMER");
  unsetenv("FRAMEGATE_RENDERER");
  assert_int_equal(fg_requested_mode("llvmpipe"), FG_BOUNDARY_ASYNC);
  setenv("FRAMEGATE_TIMER", "none", 1);
  assert_int_equal(fg_requested_mode(NULL), FG_BOUNDARY_NONE);
  setenv("FRAMEGATE_TIMER", "serial", 1);
  setenv("FRAMEGATE_RENDERER", "llvmpipe", 1);
  assert_int_equal(fg_requested_mode("llvmpipe"), FG_BOUNDARY_SERIAL);
  assert_int_equal(fg_requested_mode("zink"), FG_BOUNDARY_ASYNC);
  assert_int_equal(fg_requested_mode(NULL), FG_BOUNDARY_ASYNC);
}

#define SENDER_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
  const struct CMUnitTest tests[] = {
      SENDER_TEST(the_socket_and_a_capture_get_the_same_stream),
      SENDER_TEST(the_pipe_stands_in_for_the_socket),
      SENDER_TEST(a_capture_alone_leaves_the_runner_out),
      SENDER_TEST(a_closed_sender_writes_nothing),
      SENDER_TEST(a_loss_and_the_end_are_told_once),
      SENDER_TEST(a_hint_needs_no_source_and_no_end),
      SENDER_TEST(each_byte_from_the_runner_is_one_turn),
      SENDER_TEST(it_closes_without_a_signal_when_the_runner_has_gone),
      SENDER_TEST(a_forked_child_does_not_speak_for_its_parent),
      cmocka_unit_test(a_requested_mode_holds_only_for_the_checked_renderer),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
