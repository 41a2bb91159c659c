#include "inject/commands.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/clock.h"
#include "inject/picture.h"
#include "inject/reporting.h"

// Commands are read this often even with no stop near, or they could fill the socket.
enum { FRAMES_BETWEEN_READS = 64 };

// Atomic, since a program may end its frames on any thread.
static struct {
  atomic_bool is_new; // the source has yet to ask for its first stop
  _Atomic int64_t stop, picture_frame, picture_sent, extra_from;
  _Atomic uint32_t extra_work;
  atomic_uint turns; // received, and not yet used
  _Atomic uint64_t last_present;
  // The last stop's wait for the GPU.
  _Atomic uint64_t gpu_wait, gpu_wait_cpu;
  atomic_bool present_waits;
} state = {.stop = INT64_MAX};

// One thread at a time reads the socket. Otherwise it could take another's answer, or part of a
// command; and the runner gives one answer to two stops that reach it together.
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

typedef struct moment {
  uint64_t wall, cpu;
} moment;

static moment now(void) {
  return (moment){fg_now(), fg_clock_read(CLOCK_PROCESS_CPUTIME_ID)};
}

static void leave_out_since(moment began) {
  moment ended = now();
  fg_report_leave_out((int64_t)(ended.wall - began.wall), (int64_t)(ended.cpu - began.cpu));
  fg_report_own_time(ended.wall - began.wall);
}

void fg_commands_reset(void) {
  state.is_new = getenv("FRAMEGATE_COMMANDS") != NULL;
  state.stop = INT64_MAX;
  state.picture_frame = state.picture_sent = 0;
  state.extra_work = state.turns = 0;
}

void fg_commands_after_fork(void) {
  pthread_mutex_init(&reading, NULL);
}

void fg_commands_hold(void) {
  pthread_mutex_lock(&reading);
}

void fg_commands_release(void) {
  pthread_mutex_unlock(&reading);
}

uint32_t fg_commands_extra_work(void) {
  uint32_t work = state.extra_work;
  return work && fg_open_frame >= state.extra_from ? work : 0;
}

// Blocks for one command, and returns which it was: -1 if the runner has gone.
static int take_command(const fg_runner_socket *socket) {
  int command = fg_runner_receive(socket);
  uint32_t value = 0;
  for (int i = 0; command > FG_COMMAND_TURN && i < 4; i++) {
    int byte = fg_runner_receive(socket);
    if (byte < 0) command = -1;
    value |= (uint32_t)byte << (8 * i);
  }
  if (command < 0) state.stop = INT64_MAX;
  if (command == FG_COMMAND_TURN) state.turns++;
  if (command == FG_COMMAND_STOP_AT || command == FG_COMMAND_RESUME) state.stop = value;
  if (command == FG_COMMAND_PICTURE) state.picture_frame = value;
  if (command == FG_COMMAND_EXTRA) {
    state.extra_from = fg_open_frame + 1;
    state.extra_work = value;
  }
  return command;
}

static void take_waiting_commands(void) {
  if (pthread_mutex_trylock(&reading) != 0) return; // that thread takes them
  fg_runner_socket socket = fg_report_socket();
  while (fg_runner_has_input(&socket) && take_command(&socket) >= 0)
    continue;
  pthread_mutex_unlock(&reading);
}

static void ask(int64_t frame) {
  pthread_mutex_lock(&reading);
  if (fg_report_stopped((uint32_t)frame)) {
    fg_runner_socket socket = fg_report_socket();
    int command;
    do
      command = take_command(&socket);
    while (command >= 0 && command != FG_COMMAND_RESUME);
  }
  pthread_mutex_unlock(&reading);
}

static void ask_for_first_stop(void) {
  if (!state.is_new || fg_open_frame <= FG_NO_FRAME_YET) return;
  if (!atomic_exchange(&state.is_new, false)) return; // another thread was first
  moment began = now();
  ask(fg_open_frame - 1);
  leave_out_since(began);
}

void fg_commands_await_turns(unsigned turns) {
  ask_for_first_stop();
  bool is_time_to_read = state.stop != INT64_MAX && fg_open_frame % FRAMES_BETWEEN_READS == 0;
  if (is_time_to_read) take_waiting_commands();
  if (turns == 0) return;
  pthread_mutex_lock(&reading);
  fg_runner_socket socket = fg_report_socket();
  while (state.turns < turns && take_command(&socket) >= 0)
    continue;
  if (state.turns >= turns) state.turns -= turns;
  pthread_mutex_unlock(&reading);
}

bool fg_commands_is_stop(void) {
  int64_t frame = fg_open_frame;
  if (frame <= FG_NO_FRAME_YET) return false;
  ask_for_first_stop();
  if (frame >= state.stop) take_waiting_commands();
  return frame >= state.stop || frame == state.picture_frame;
}

static void finish(const fg_presenter *presenter, moment began) {
  if (!presenter->finish) return;
  state.present_waits = presenter->finish(presenter->self) && !fg_report_takes_turns();
  moment ended = now();
  state.gpu_wait += ended.wall - began.wall;
  state.gpu_wait_cpu += ended.cpu - began.cpu;
}

void fg_commands_before_present(const fg_presenter *presenter) {
  if (!fg_commands_is_stop()) return;
  int64_t frame = fg_open_frame;
  moment began = now();
  finish(presenter, began);
  if (frame >= state.stop) ask(frame);
  if (frame == state.picture_frame) {
    if (presenter->send_picture)
      presenter->send_picture(presenter->self);
    else if (state.picture_sent != frame)
      fg_picture_send_problem("", "the context that drew its window was not current at the swap");
    state.picture_sent = frame;
  }
  leave_out_since(began);
}

// A present that waits for its own frame would have waited as long as the stop did. One that lets
// frames queue waits only for an earlier frame, and so about as long as it did the last time.
uint64_t fg_commands_after_present(uint64_t took) {
  uint64_t waited = state.gpu_wait, owed = waited;
  if (waited > 0) {
    uint64_t shortfall = state.last_present > took ? state.last_present - took : 0;
    if (!state.present_waits && owed > shortfall) owed = shortfall;
    double cpu = (double)state.gpu_wait_cpu * (double)owed / (double)waited;
    fg_report_leave_out(-(int64_t)owed, -(int64_t)cpu);
    state.gpu_wait = state.gpu_wait_cpu = 0;
  }
  state.last_present = took + owed;
  return took + owed;
}
