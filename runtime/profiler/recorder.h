// Nested sections on asynchronous timestamps. One recorder serves one context, on one thread. Most
// callers drive it through a session (session.h).
//
// Every frame that is begun comes back from fg_recorder_poll exactly once, in order, measured or
// dropped, unless the device is lost.
#pragma once

#include "profiler/record.h"
#include "profiler/timer.h"

typedef enum fg_boundary_mode {
  FG_BOUNDARY_NONE,   // no timestamps: CPU times and counters only
  FG_BOUNDARY_ASYNC,  // a timestamp
  FG_BOUNDARY_SERIAL, // wait, timestamp, wait
  // A timestamp and the timer's `drain`. It is for finding overlap, and no frame is reported so.
  FG_BOUNDARY_DRAINED,
} fg_boundary_mode;

typedef struct fg_recorder fg_recorder;

// `timer` and `counters` (FG_COUNTER_COUNT running totals) must outlive the recorder. Without
// `counters`, those of its spans are not set.
fg_recorder *fg_recorder_create(const fg_timer *timer, const uint64_t *counters);
void fg_recorder_destroy(fg_recorder *recorder);

// Takes the first timestamp. Room for `expected_sections` is made first, since making queries in
// mid-frame stalls a threaded driver. False if memory runs out, and then no frame is open.
bool fg_recorder_begin_frame(fg_recorder *recorder, fg_boundary_mode mode,
                             size_t expected_sections);

// In these three, `after_work` false promises that no command was issued since the last boundary,
// whose timestamp is then shared.
void fg_recorder_enter(fg_recorder *recorder, uint32_t path, bool after_work);
void fg_recorder_leave(fg_recorder *recorder, bool after_work);
// The caller may fill the record's gauges and its own fields until it next polls.
fg_record *fg_recorder_end_frame(fg_recorder *recorder, bool after_work);

// Gives a description to the open entry into that section, if there is one.
void fg_recorder_describe(fg_recorder *recorder, uint32_t path, uint32_t description);

// The oldest finished frame, or NULL. Never blocks. Call it between frames: polling may flush.
fg_record *fg_recorder_poll(fg_recorder *recorder);
// Drops the oldest frame in flight, so that the next poll gives it without asking the timer.
void fg_recorder_give_up(fg_recorder *recorder);
void fg_recorder_recycle(fg_recorder *recorder, fg_record *record);

size_t fg_recorder_in_flight(const fg_recorder *recorder);
bool fg_recorder_lost(const fg_recorder *recorder);
