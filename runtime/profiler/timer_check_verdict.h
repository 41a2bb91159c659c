// The timer check's arithmetic: from the rounds that timer_check.c measured to a verdict, and
// whether that verdict is good enough to stop at. Private to the check.
#pragma once

#include "profiler/timer_check_frames.h"

enum { FG_TIMER_CHECK_MAX_ROUNDS = 15 };

// The loads, timed once in each of the three ways.
typedef struct fg_check_round {
  double reference[FG_TIMER_CHECK_MAX_LOADS];
  fg_check_frame async, serial;
} fg_check_round;

// Fills in the figures and verdicts of `check`, whose loads are already listed.
void fg_timer_check_judge(fg_timer_check *check, const fg_check_round *rounds, size_t count);

// Whether each round, judged alone, finds a mode for every kind of load, and all find the same.
bool fg_timer_check_is_unanimous(const fg_timer_check *check, const fg_check_round *rounds,
                                 size_t count);

// Whether to keep this verdict after so many attempts, or to try again with longer work.
bool fg_timer_check_is_final(const fg_timer_check *check, int attempts);
