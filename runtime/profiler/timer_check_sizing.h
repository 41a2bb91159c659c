// Sizes the timer check's loads to the device. Private to the check.
#pragma once

#include "profiler/timer_check_frames.h"

// One unit that takes about 0.5 ms, once the GPU's clock has come up.
fg_load fg_check_size_unit(fg_checker *checker, fg_load_kind kind, bool wait_for_clock);

// For another attempt: four times the work, or more where the last one showed a unit to be short.
void fg_check_grow_loads(fg_timer_check *check);
