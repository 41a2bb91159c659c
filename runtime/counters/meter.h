// Driver time: the CPU clock read before and after each call, summed for each group of calls.
#pragma once

#include <stdint.h>

#include "base/stopwatch.h"
#include "base/symbols.h"
#include "profiler/metrics.h"

typedef struct fg_call {
  const char *name;
  fg_proc wrapper;
  uint32_t groups; // a bit for each counter that it adds to
} fg_call;

// The calls of one graphics API, sorted by name. Its backend has the table.
typedef struct fg_call_table {
  const fg_call *calls;
  size_t count;
} fg_call_table;

// The call's index in the table, or -1 if there is no such call.
int fg_call_find(const fg_call_table *table, const char *name);

typedef struct fg_call_total {
  uint64_t nanoseconds, count;
} fg_call_total;

typedef struct fg_meter {
  uint64_t counters[FG_COUNTER_COUNT];
  fg_call_total *totals; // one for each call; NULL while none are wanted
  fg_stopwatch watch;
  double scale; // nanoseconds in a count of the watch, as last measured
  const fg_call_table *table;
  struct {
    fg_proc real;
    uint32_t groups;
  } calls[]; // in the order of the table
} fg_meter;

// Wrappers have the driver's signatures, so this is how they find the meter of the thread's
// context.
extern _Thread_local fg_meter *fg_current_meter __attribute__((tls_model("initial-exec")));

// With the built-in groups. End it with free.
fg_meter *fg_meter_create(const fg_call_table *table);

// The function to use for `name`: a wrapper of `real` if the call is in a group, else `real`
// itself.
fg_proc fg_meter_wrap(fg_meter *meter, const char *name, fg_proc real);

// Wrappers call this with what the meter's watch read before the call.
void fg_meter_add(fg_meter *meter, size_t call, uint64_t began);
