#include "counters/meter.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(FG_COUNTER_COUNT <= 32, "a call's groups are the bits of a uint32_t");

enum { COUNTS_BETWEEN_SCALES = 1 << 22 }; // a millisecond or two

_Thread_local fg_meter *fg_current_meter;

static int compare_name(const void *name, const void *call) {
  return strcmp(name, ((const fg_call *)call)->name);
}

int fg_call_find(const fg_call_table *table, const char *name) {
  if (!table->count) return -1;
  const fg_call *call = bsearch(name, table->calls, table->count, sizeof *call, compare_name);
  return call ? (int)(call - table->calls) : -1;
}

fg_meter *fg_meter_create(const fg_call_table *table) {
  fg_meter *meter = calloc(1, sizeof *meter + table->count * sizeof meter->calls[0]);
  if (!meter) return NULL;
  meter->table = table;
  fg_stopwatch_start(&meter->watch);
  for (size_t i = 0; i < table->count; i++)
    meter->calls[i].groups = table->calls[i].groups;
  return meter;
}

fg_proc fg_meter_wrap(fg_meter *meter, const char *name, fg_proc real) {
  int call = fg_call_find(meter->table, name);
  if (!real || call < 0 || !meter->calls[call].groups) return real;
  meter->calls[call].real = real;
  return meter->table->calls[call].wrapper;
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
