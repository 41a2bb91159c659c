// A wait with a time limit. It takes as long in real time as it would by the fixed clock, and if it
// runs out, the thread's time moves to its end.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct fg_wait {
  bool counts; // false if it leaves the fixed time alone
  bool is_relative;
  int64_t deadline; // in fixed time
  int64_t began;    // in real time
  struct timespec real_deadline;
} fg_wait;

// In both, `is_fixed` says whether the caller has the fixed clock, and NULL is no limit.
fg_wait fg_wait_for(bool is_fixed, const struct timespec *length);
// Gives the deadline for the kernel, which lasts as long as `wait`.
const struct timespec *fg_wait_until(fg_wait *wait, bool is_fixed, const struct timespec *deadline);

// Before a wait for events, by an event loop.
void fg_wait_let_events_arrive(void);

// Leaves errno as it is.
void fg_wait_end(const fg_wait *wait, bool ran_out);

// For a deadline that is known to be on this clock.
const struct timespec *fg_wait_until_on(fg_wait *wait, bool is_fixed, clockid_t clock,
                                        const struct timespec *deadline);
