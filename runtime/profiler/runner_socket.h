// A sender's connection to the runner that started this process. stream.h describes the environment
// that it reads. Nothing here raises a signal or changes errno.
#pragma once

#include "profiler/stream.h"

// Zero is closed.
typedef struct fg_runner_socket {
  bool open;
  bool takes_turns;
  int descriptor;
  long process; // that connected: a forked child must not speak for it
} fg_runner_socket;

// Connects, and sends the start of a stream. It stays closed if no runner started this process, or
// if the runner is out of reach, as always on Windows.
void fg_runner_connect(fg_runner_socket *runner);
void fg_runner_disconnect(fg_runner_socket *runner);

// Blocks until the runner sends a byte. -1 if it has gone.
int fg_runner_receive(const fg_runner_socket *runner);
// Whether that would return at once.
bool fg_runner_has_input(const fg_runner_socket *runner);

// These two close the socket if the runner has gone.
void fg_runner_send(fg_runner_socket *runner, const unsigned char *bytes, size_t size);
// If the socket takes turns, blocks until the runner wants another frame.
void fg_runner_await_turn(fg_runner_socket *runner);
