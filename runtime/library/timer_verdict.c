// Turns a timer check in an engine's own context or queue into its profiler's mode.
#include <math.h>

#include "library/library.h"

void fg_library_take_verdict(fg_profiler_setup *setup, const fg_timer_check *check) {
  setup->timer_checked = true;
  setup->mode = FG_BOUNDARY_NONE;
  if (!check || check->load_count == 0) return;
  setup->overlaps = check->overlaps;
  // The library cannot see whether the engine dispatches, so the mode must be right for all loads.
  setup->mode = check->verdict[check->loads[check->load_count - 1].work.kind];
  double error = setup->mode == FG_BOUNDARY_SERIAL ? check->serial.error : check->async.error;
  if (setup->mode != FG_BOUNDARY_NONE && !isnan(error)) setup->timer_error = error;
}
