// Serves the runner's commands (profiler/stream.h lists them). It knows no graphics API.
//
// A program runs ahead of the runner, so the runner names a frame at which it must stop and ask:
// the earliest that can be the last measured one. The runner moves that stop on as it learns more,
// so a program rarely stops before its last frame. The time of a stop is in no figure.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// What the runner can ask of an extra frame, which is not measured and so may stall.
// measure/program/commands.lua has the same bits.
enum { FG_EXTRA_THUMBNAILS = 1, FG_EXTRA_PIPELINE = 2, FG_EXTRA_DRAWS = 4, FG_EXTRA_OVERDRAW = 8 };

// Those bits for the open frame. It is cheap, and any thread may call it.
uint32_t fg_commands_extra_work(void);

// What a graphics API does at a stop.
typedef struct fg_presenter {
  void *self;
  // Waits for the GPU, and passes on the parts in flight. True if the last present had waited for
  // all of its own frame's work. May be NULL.
  bool (*finish)(void *self);
  // Sends the frame's picture, or why there is none (picture.h). NULL where that is out of reach.
  void (*send_picture)(void *self);
} fg_presenter;

// Whether the next call may do anything in the open frame.
bool fg_commands_is_stop(void);
// After the frame's last timestamp, and before its present. If it is called again in one frame, the
// last picture counts.
void fg_commands_before_present(const fg_presenter *presenter);
// After the present and before fg_report_end_frame. Returns the time to count for the present: a
// stop has done its waiting for the GPU, and that is given back.
uint64_t fg_commands_after_present(uint64_t took);

// For reporting.c: a new source has opened; and between frames, the wait for so many turns.
void fg_commands_reset(void);
// Around a change of source, which closes the socket: no other thread may be waiting on it then.
// Call the first before taking the report's own lock.
void fg_commands_hold(void);
void fg_commands_release(void);
// In the child, which lacks the thread that may have been reading.
void fg_commands_after_fork(void);
void fg_commands_await_turns(unsigned turns);
