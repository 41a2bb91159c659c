// Sends one source's frame stream out of its process: to the runner's socket or pipe, to a capture
// file, or both. It takes finished records, whether a session or anything else built them.
// stream.h describes the format, and the environment that says where it goes.
#pragma once

#include "profiler/runner_socket.h"

// The ways out that a source allows. Each is taken only if the environment names it.
enum {
  FG_SEND_TO_SOCKET = 1,
  FG_SEND_TO_PIPE = 2, // only when the socket is out of reach, and then in place of a capture
  FG_SEND_TO_CAPTURE = 4,
};

// Zero is a closed sender. One thread at a time may use it.
typedef struct fg_sender {
  fg_runner_socket socket;
  bool to_file;
  fg_stream_writer writer; // what the next flush sends. While open, any record may be put here
  bool owes_end;           // a source has begun, and not ended
  bool told_lost;
} fg_sender;

// False if the stream has nowhere to go. The sender is then closed, and safe in every call.
bool fg_sender_open(fg_sender *sender, unsigned ways);
// Ends the source, sends what is left, and frees the sender.
void fg_sender_close(fg_sender *sender);

// A sender closes by itself when nothing more can be written, as when the runner has enough frames.
static inline bool fg_sender_is_open(const fg_sender *sender) {
  return sender->socket.open || sender->to_file;
}

// These write a record for the next flush. The source comes first; only a hint needs none.
bool fg_sender_put_source(fg_sender *sender, fg_stream_source source);
void fg_sender_put_frame(fg_sender *sender, const fg_paths *paths, const fg_record *record);
void fg_sender_put_unavailable(fg_sender *sender, const char *metric, const char *reason);
void fg_sender_put_note(fg_sender *sender, fg_stream_type type, const char *text);
// However often they are called, these two write one record each.
void fg_sender_put_lost(fg_sender *sender);
void fg_sender_put_end(fg_sender *sender);

// Returns whether the sender is still open.
bool fg_sender_flush(fg_sender *sender);

// In a comparison, two programs draw a frame each in turn. A source that takes turns sends every
// frame that it has ended, and then awaits its turn. Otherwise that call returns at once.
static inline bool fg_sender_takes_turns(const fg_sender *sender) {
  return sender->socket.takes_turns;
}

static inline void fg_sender_await_turn(fg_sender *sender) {
  fg_runner_await_turn(&sender->socket);
}

// The mode that the runner asks for on this OpenGL renderer, and async if it asks for none.
fg_boundary_mode fg_requested_mode(const char *gl_renderer);

// Asks the runner for the mode of a Vulkan device, and waits while it checks that. False if there
// is no runner, or it cannot tell.
bool fg_ask_for_mode(const char *renderer, const char *version, fg_boundary_mode *mode);
