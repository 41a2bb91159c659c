// The text of a program's API errors, and counts that arise outside its parts. It knows no graphics
// API, and any thread may call it, also before the first frame.
#pragma once

#include "profiler/metrics.h"

// Sends the first few different messages of the loading, and of the frames. It counts nothing.
void fg_api_error_say(const char *message);

// Adds 1 to the open frame, for an error or a compile that came while no section was open.
void fg_count_outside_parts(fg_counter counter);
// The same for an error that came to light late. No section of that frame then has a figure.
void fg_count_late_error(void);
