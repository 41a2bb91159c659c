#include "counters/meter.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(FG_COUNTER_COUNT <= 32, "a call's groups are the bits of a uint32_t");

enum { COUNTS_BETWEEN_SCALES = 1 << 22 }; // a millisecond or two

_Thread_local fg_meter *fg_current_meter;

static int compare_name(const void *name, const void *call) {
  return strcmp(name, ((const fg_call *)call)->name);
}

const fg_call *fg_call_find(const char *name) {
  return bsearch(name, fg_calls, fg_call_count, sizeof *fg_calls, compare_name);
}

fg_meter *fg_meter_create(void) {
  fg_meter *meter = calloc(1, sizeof *meter + fg_call_count * sizeof meter->calls[0]);
  if (!meter) return NULL;
  fg_stopwatch_start(&meter->watch);
  for (size_t i = 0; i < fg_call_count; i++)
    meter->calls[i].groups = fg_calls[i].groups;
  return meter;
}

fg_proc fg_meter_wrap(fg_meter *meter, const char *name, fg_proc real) {
  const fg_call *call = fg_call_find(name);
  if (!real || !call || !meter->calls[call - fg_calls].groups) return real;
  meter->calls[call - fg_calls].real = real;
  return call->wrapper;
}

void fg_meter_add(fg_meter *meter, size_t call, uint64_t began) {
  uint64_t ended = fg_stopwatch_read(&meter->watch);
  if (ended > COUNTS_BETWEEN_SCALES || meter->scale == 0) {
    meter->scale = fg_stopwatch_scale(&meter->watch);
    fg_stopwatch_start(&meter->watch);
  }
  uint64_t nanoseconds = fg_stopwatch_nanoseconds(ended - began, meter->scale);
  for (uint32_t groups = meter->calls[call].groups; groups; groups &= groups - 1)
    meter->counters[__builtin_ctz(groups)] += nanoseconds;
  if (!meter->totals) return;
  meter->totals[call].nanoseconds += nanoseconds;
  meter->totals[call].count++;
}
