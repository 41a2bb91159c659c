// The hooks that tell the time.
#pragma once

#include <stdbool.h>
#include <time.h>

// False for a clock that stays real: those of CPU time and of devices.
bool fg_read_fixed(clockid_t clock, struct timespec *time);
