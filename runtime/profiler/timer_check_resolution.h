// The timer check's last step: how short a section each mode can resolve. Private to the check.
#pragma once

#include "profiler/timer_check_frames.h"

// Fills in `tick`, each mode's `error`, `overlaps` and `drain_cost`, once `check` has its verdicts.
bool fg_check_find_resolution(fg_checker *checker, fg_timer_check *check);
