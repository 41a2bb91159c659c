// What timing one driver call costs, against two reads of the clock around the same call.
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "gfx/backend.h"
#include "gfx/gl/backend.h"

enum { CALLS = 200000, ROUNDS = 101, TARGET_NS = 10 };

typedef void (*upload)(unsigned, int, int, int, int, int, unsigned, unsigned, const void *);

static volatile uint64_t sink;

static void driver(unsigned target, int level, int x, int y, int width, int height, unsigned format,
                   unsigned type, const void *data) {
  sink = target + (unsigned)(level + x + y + width + height) + format + type + (data != NULL);
}

static double time_calls(upload volatile call, bool read_clock) {
  uint64_t began = fg_now();
  for (int i = 0; i < CALLS; i++) {
    uint64_t before = read_clock ? fg_now() : 0;
    call(0, 0, 0, 0, i, i, 0, 0, NULL);
    if (read_clock) sink = fg_now() - before;
  }
  return (double)(fg_now() - began) / CALLS;
}

static int compare(const void *a, const void *b) {
  double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

static double median(double *values) {
  qsort(values, ROUNDS, sizeof *values, compare);
  return values[ROUNDS / 2];
}

int main(void) {
  fg_meter *meter = fg_current_meter = fg_meter_create(fg_gl_backend.calls);
  fg_call_total *totals = calloc(fg_gl_backend.calls->count, sizeof *totals);
  if (!meter || !totals) abort();
  meter->totals = totals;
  // The dearest kind: nine arguments, and two groups.
  upload wrapped = (upload)fg_meter_wrap(meter, "glTexSubImage2D", (fg_proc)driver);

  double clocks[ROUNDS], timing[ROUNDS], extra[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double bare = time_calls(driver, false);
    clocks[round] = time_calls(driver, true) - bare;
    timing[round] = time_calls(wrapped, false) - bare;
    extra[round] = timing[round] - clocks[round];
  }
  printf("two clock reads   %6.1f ns\n", median(clocks));
  printf("timing one call   %6.1f ns (x%.2f)\n", median(timing), median(timing) / median(clocks));
  printf("over the reads    %6.1f ns (target: at most %d)\n", median(extra), TARGET_NS);
  free(totals);
  free(meter);
  return median(extra) > TARGET_NS;
}
