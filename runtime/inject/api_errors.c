#include "inject/api_errors.h"

#include <pthread.h>
#include <string.h>

#include "inject/descriptions.h"
#include "inject/reporting.h"

enum { MOST_MESSAGES = 6 };

typedef struct said_messages {
  uint64_t hashes[MOST_MESSAGES];
  size_t count;
} said_messages;

static bool add_if_new(said_messages *said, const char *message) {
  if (said->count == MOST_MESSAGES) return false;
  uint64_t hash = fg_hash(FG_HASH_START, message, strlen(message));
  for (size_t i = 0; i < said->count; i++)
    if (said->hashes[i] == hash) return false;
  said->hashes[said->count++] = hash;
  return true;
}

void fg_api_error_say(const char *message) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static said_messages while_loading, in_frames;
  int64_t frame = fg_open_frame;
  if (frame == FG_NO_MORE_FRAMES) return;
  pthread_mutex_lock(&lock);
  bool is_new = add_if_new(frame == FG_NO_FRAME_YET ? &while_loading : &in_frames, message);
  pthread_mutex_unlock(&lock);
  if (!is_new || fg_report_api_error((uint32_t)frame, message)) return;
  // A program whose shader fails may never draw a frame, and so never open its stream.
  fg_sender sender;
  if (fg_sender_open(&sender, FG_SEND_TO_SOCKET))
    fg_stream_put_api_error(&sender.writer, (uint32_t)frame, message);
  fg_sender_close(&sender);
}

void fg_count_outside_parts(fg_counter counter) {
  fg_counts counts = {0};
  counts.counters[counter] = 1;
  fg_report_counts(&counts);
}

void fg_count_late_error(void) {
  static const char *const reasons[FG_COUNTER_COUNT] = {
      [FG_COUNTER_API_ERRORS] = "the driver reports errors late, so only the frame has a figure"};
  fg_report_counts(&(fg_counts){.counters[FG_COUNTER_API_ERRORS] = 1,
                                .unknown_reasons = reasons,
                                .frame_only = 1U << FG_COUNTER_API_ERRORS});
}
