// A loop that looks at the clock and then yields, or sleeps very briefly. Each such call takes far
// longer than the fixed time gains by it, so the loop would take many times as long as it means to.
// Its calls are therefore left out while they have taken longer than the fixed time has moved. That
// changes no reading of the clock.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

typedef struct fg_pause {
  bool is_left_out;
  int64_t began; // in real time; 0 if it is no part of such a loop
} fg_pause;

// Around a sleep of this length, which is 0 for a yield. NULL is no sleep.
fg_pause fg_pause_begin(bool is_fixed, const struct timespec *length);
void fg_pause_end(const fg_pause *pause);
