#include "profiler/sender.h"

#include <stdlib.h>
#include <string.h>

#include "profiler/capture_file.h"

bool fg_sender_open(fg_sender *sender, unsigned ways) {
  *sender = (fg_sender){0};
  if (ways & FG_SEND_TO_SOCKET) fg_runner_connect(&sender->socket);
  bool pipe = (ways & FG_SEND_TO_PIPE) && !sender->socket.open;
  bool capture = ways & FG_SEND_TO_CAPTURE;
  if (pipe || capture) sender->to_file = fg_capture_join(pipe, capture, &sender->writer.source);
  return fg_sender_is_open(sender);
}

void fg_sender_close(fg_sender *sender) {
  fg_sender_put_end(sender);
  fg_sender_flush(sender);
  fg_runner_disconnect(&sender->socket);
  free(sender->writer.bytes.items);
  *sender = (fg_sender){0};
}

bool fg_sender_put_source(fg_sender *sender, fg_stream_source source) {
  if (fg_sender_takes_turns(sender)) source.flags |= FG_SOURCE_TAKES_TURNS;
  sender->owes_end = fg_sender_is_open(sender) && fg_stream_put_source(&sender->writer, &source);
  return sender->owes_end;
}

void fg_sender_put_frame(fg_sender *sender, const fg_paths *paths, const fg_record *record) {
  if (fg_sender_is_open(sender)) fg_stream_put_frame(&sender->writer, paths, record);
}

void fg_sender_put_unavailable(fg_sender *sender, const char *metric, const char *reason) {
  if (fg_sender_is_open(sender)) fg_stream_put_unavailable(&sender->writer, metric, reason);
}

void fg_sender_put_note(fg_sender *sender, fg_stream_type type, const char *text) {
  if (fg_sender_is_open(sender)) fg_stream_put_note(&sender->writer, type, text);
}

void fg_sender_put_lost(fg_sender *sender) {
  if (!sender->told_lost) fg_sender_put_note(sender, FG_STREAM_LOST, NULL);
  sender->told_lost = true;
}

void fg_sender_put_end(fg_sender *sender) {
  if (sender->owes_end) fg_sender_put_note(sender, FG_STREAM_END, NULL);
  sender->owes_end = false;
}

bool fg_sender_flush(fg_sender *sender) {
  const unsigned char *bytes = sender->writer.bytes.items;
  size_t size = sender->writer.bytes.count;
  if (size > 0) {
    if (sender->to_file) sender->to_file = fg_capture_write(bytes, size);
    fg_runner_send(&sender->socket, bytes, size);
    sender->writer.bytes.count = 0;
  }
  return fg_sender_is_open(sender);
}

fg_boundary_mode fg_requested_mode(const char *gl_renderer) {
  const char *mode = getenv("FRAMEGATE_TIMER");
  const char *checked_renderer = getenv("FRAMEGATE_RENDERER");
  if (!mode) return FG_BOUNDARY_ASYNC;
  if (checked_renderer && (!gl_renderer || strcmp(checked_renderer, gl_renderer) != 0))
    return FG_BOUNDARY_ASYNC;
  if (strcmp(mode, "none") == 0) return FG_BOUNDARY_NONE;
  if (strcmp(mode, "serial") == 0) return FG_BOUNDARY_SERIAL;
  return FG_BOUNDARY_ASYNC;
}

bool fg_ask_for_mode(const char *renderer, const char *version, fg_boundary_mode *mode) {
  fg_sender sender;
  if (!getenv("FRAMEGATE_ANSWERS") || !fg_sender_open(&sender, FG_SEND_TO_SOCKET)) return false;
  int answer = -1;
  if (fg_stream_put_question(&sender.writer, renderer, version) && fg_sender_flush(&sender))
    answer = fg_runner_receive(&sender.socket);
  fg_sender_close(&sender);
  if (answer < FG_BOUNDARY_NONE || answer > FG_BOUNDARY_SERIAL) return false;
  *mode = (fg_boundary_mode)answer;
  return true;
}
