#include "profiler/ticks.h"

#include <math.h>

// The GPU's clock and the CPU's are different crystals, and drivers round the tick period.
static const double WALL_CLOCK_FACTOR = 1.1;
static const double WALL_CLOCK_SLACK_NS = 1e6;

fg_drop_reason fg_ticks_convert(const uint64_t *ticks, size_t count, fg_tick_format format,
                                uint64_t in_flight, fg_boundary *boundaries) {
  double period = format.nanoseconds_per_tick;
  if (!(period > 0) || isinf(period)) return FG_DROP_DISJOINT;

  uint64_t mask = format.valid_bits >= 64 ? UINT64_MAX : ((uint64_t)1 << format.valid_bits) - 1;
  double longest = (double)in_flight * WALL_CLOCK_FACTOR + WALL_CLOCK_SLACK_NS;
  if (longest >= (double)mask * period) return FG_DROP_WRAPPED;

  // Raw stamps can exceed a double's precision, so only differences are converted.
  uint64_t elapsed = 0;
  double most_ticks = longest / period;
  uint64_t most = most_ticks < 0x1p62 ? (uint64_t)most_ticks : (uint64_t)1 << 62;
  boundaries[0].gpu = 0;
  for (size_t i = 1; i < count; i++) {
    uint64_t step = (ticks[i] - ticks[i - 1]) & mask;
    if (step > most) return step > mask / 2 ? FG_DROP_BACKWARDS : FG_DROP_TOO_LONG;
    elapsed += step;
    if (elapsed > most) return FG_DROP_TOO_LONG;
    // Signed conversions are the fast ones, and `round` needs libm.
    double exact = (double)(int64_t)elapsed;
    boundaries[i].gpu = period == 1 ? exact : (double)(int64_t)(exact * period + 0.5);
  }
  return FG_NOT_DROPPED;
}

uint64_t fg_ticks_to_nanoseconds(uint64_t ticks, fg_tick_format format) {
  if (format.valid_bits < 64) ticks &= ((uint64_t)1 << format.valid_bits) - 1;
  if (format.nanoseconds_per_tick == 1) return ticks;
  // A double holds 53 bits. Wrapping at 50 misplaces one frame's parts in two weeks at the worst.
  double nanoseconds = (double)(ticks & (((uint64_t)1 << 50) - 1)) * format.nanoseconds_per_tick;
  return nanoseconds < 0x1p63 ? (uint64_t)nanoseconds : 0;
}
