// The fixed time, in nanoseconds since the process began.
//
// It stands still within a frame, and is one step later in the next. A thread that waits for it
// must get there all the same, so waiting moves it, but for that thread alone: an audio thread's
// sleeps must not change the pictures. What a thread has waited is part of the next step.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define FG_SECOND INT64_C(1000000000)
// What the clocks read at first. The monotonic ones are behind the real ones, so that a deadline
// which reaches the kernel past the hooks comes early, and not never.
#define FG_WALL_START (1735732800 * FG_SECOND) // noon of 1 January 2025, UTC
#define FG_MONOTONIC_START (10 * FG_SECOND)

// Whether this process has the fixed clock. The rest is only for one that has.
bool fg_timeline_is_on(void);

// How many frames have ended.
int64_t fg_timeline_frame(void);
// The calling thread's time. Only `read` counts as the program looking at it.
int64_t fg_timeline_now(void);
int64_t fg_timeline_read(void);
// Moves the calling thread's time, unless it is there already.
void fg_timeline_reach(int64_t time);

// How often the thread has read the time in this frame.
int64_t fg_timeline_readings(void);
// Whether the thread has read the time since this was last asked.
bool fg_timeline_was_read(void);
// A wait until `deadline` was cut short after this much real time.
void fg_timeline_waited(int64_t deadline, int64_t real_time);

int64_t fg_real_time(clockid_t clock);

static inline int64_t fg_nanoseconds(struct timespec time) {
  return time.tv_sec * FG_SECOND + time.tv_nsec;
}

static inline struct timespec fg_timespec(int64_t nanoseconds) {
  return (struct timespec){nanoseconds / FG_SECOND, nanoseconds % FG_SECOND};
}
