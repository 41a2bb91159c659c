// Sizes the timer check's loads to the device. Private to the check.
#pragma once

#include "profiler/timer_check_frames.h"

// One unit that takes about 0.5 ms, once the GPU's clock has come up.
fg_load fg_check_size_unit(fg_checker *checker, fg_load_kind kind, bool wait_for_clock);

// Doubles a load's work. False if it is as large as it may be.
bool fg_check_double_load(fg_load *load);
