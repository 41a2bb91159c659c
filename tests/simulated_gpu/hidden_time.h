// Hides the time that the software driver takes from the thread that calls it. The library must be
// preloaded, since this replaces clock_gettime.
#pragma once

// These do not nest. Between them, the driver sees the true clocks.
void hidden_time_begin(void);
void hidden_time_end(void);
