// The process's frames on their way to the runner. Each context adds its parts to the frame that is
// open, and a frame is sent once it has ended and all its parts are in. It knows no graphics API,
// and any thread may call it.
#pragma once

#include <stdatomic.h>

#include "profiler/sender.h"

// The number of the frame that is open, from 1, or one of these two.
enum { FG_NO_FRAME_YET = 0, FG_NO_MORE_FRAMES = -1 };
extern _Atomic int64_t fg_open_frame;

// For a source: a bit for each figure that programs have on both APIs. A counter that no hook adds
// to must not be among them, or it would read 0, and pass every budget.
enum {
  FG_PROGRAM_COUNTERS =
      1U << FG_COUNTER_DRAW_API | 1U << FG_COUNTER_UPLOAD_API | 1U << FG_COUNTER_TEXTURE_API |
      1U << FG_COUNTER_WAIT_API | 1U << FG_COUNTER_SHADER_API | 1U << FG_COUNTER_WAIT_RENDER |
      1U << FG_COUNTER_WAIT_TRANSFER | 1U << FG_COUNTER_DRAW_CALLS | 1U << FG_COUNTER_DISPATCHES |
      1U << FG_COUNTER_TRIANGLES | 1U << FG_COUNTER_SHADER_COMPILES,
  FG_PROGRAM_GAUGES = 1U << FG_GAUGE_FRAME_TIME | 1U << FG_GAUGE_CPU_LOAD | 1U << FG_GAUGE_MEMORY |
                      1U << FG_GAUGE_BOUNDARY_COST,
};

// Says what draws the frames. The main window's context replaces an earlier source; any other
// counts only if there is none. False if it is on another device than the source that stands.
bool fg_report_source(const fg_stream_source *source, const uint8_t *uuid, bool is_main);

// Frames begin now. What was drawn since the last one ended was loading, and is not reported.
void fg_report_begin_frames(void);
// Ends the open frame, and opens the next.
void fg_report_end_frame(void);

// A part has been recorded, and belongs to the open frame, under `section` or, with NULL, directly.
// This sets its `index` and `destination`, which must stay so until one of the next two calls.
void fg_report_expect_part(fg_record *part, const char *section);
void fg_report_part(const fg_record *part, const fg_paths *paths);
// Its timestamps can no longer be read, so its frame is not reported.
void fg_report_part_lost(const fg_record *part);

// Nanoseconds since the last frame ended.
uint64_t fg_report_time_in_frame(void);
// Time that this thread has spent waiting for parts, which is not the program's CPU time.
void fg_report_own_time(uint64_t nanoseconds);

// What a context has counted since it last said, inside its parts or outside them.
typedef struct fg_counts {
  uint64_t counters[FG_COUNTER_COUNT];
  const char *const *unknown_reasons; // by counter: why one holds FG_UNKNOWN_MARK. Static text
  uint32_t never_known;               // a bit for each counter that no section can have any more
  uint32_t frame_only;                // and for each that only this frame as a whole can have
  const fg_stream_call *calls;
  size_t call_count;
} fg_counts;

void fg_report_counts(const fg_counts *counts);
// The program has drawn points, lines or pixels, so 0 triangles do not mean that it drew nothing.
void fg_report_other_primitives(void);
// Adds to the frame that has just ended, unless that has been sent.
void fg_report_late_count(fg_counter counter, uint64_t amount);

// The driver's figures for the source's device, which hold from the open frame on.
void fg_report_heaps(const fg_stream_heap *heaps, size_t count);

void fg_report_warning(const char *warning);
void fg_report_unavailable(const char *metric, const char *reason);
// False if there is no stream to put it in.
bool fg_report_api_error(uint32_t frame, const char *message);
// A record of fields. False if it does not fit one, or there is no stream.
bool fg_report_fields(fg_stream_type type, uint32_t frame, const fg_stream_field *fields,
                      size_t count);
void fg_report_lost(void);

// Sends the frames that are complete. False once the runner or the device has gone.
bool fg_report_send(void);

bool fg_report_takes_turns(void);
// In a comparison, waits until the runner wants the next frame.
void fg_report_await_turn(void);

// For commands.c and picture.c. The socket is a copy, to read from without the lock.
fg_runner_socket fg_report_socket(void);
// Sends the frames that are complete, and that the program has stopped at this one.
bool fg_report_stopped(uint32_t frame); // false if the runner was not told, and so will not answer
// Sends a picture of the open frame. False if it does not fit a record.
bool fg_report_picture(const fg_stream_picture *picture);
// Takes nanoseconds out of the open frame's frame_time and cpu_load, or if negative, puts them
// back.
void fg_report_leave_out(int64_t wall, int64_t cpu);
