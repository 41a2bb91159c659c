// A program's end of the connection to the runner. stream.h describes the environment that it
// reads. Nothing here raises a signal or changes errno.
#pragma once

#include "profiler/stream.h"

// Zero is a closed link.
typedef struct fg_link {
  bool open;
  bool takes_turns;
  int socket;
  long process; // that connected: a forked child must not speak for it
} fg_link;

// Connects one profiler, and sends the start of its stream. False if no runner started this process
// or it is out of reach, as always on Windows, where FRAMEGATE_PIPE is to be written like a file.
bool fg_link_open(fg_link *link);
void fg_link_close(fg_link *link);

// Sends what the writer holds, and empties it. If the runner has gone, closes the link.
bool fg_link_send(fg_link *link, fg_stream_writer *writer);

// If the link takes turns, blocks until the runner wants another frame or has gone.
void fg_link_await_turn(fg_link *link);

// The mode that the runner asks for on this OpenGL renderer, and async without one.
fg_boundary_mode fg_link_mode(const char *gl_renderer);
