// What the C library puts in its frame stream beside frames: who it is, memory figures, and misuse.
#pragma once

#include "library/library.h"
#include "profiler/sender.h"

typedef struct fg_reporter {
  fg_sender sender; // closed if there is neither a runner nor a capture file
  bool lacks_memory_figures;
  bool has_warned;
} fg_reporter;

void fg_reporter_open(fg_reporter *reporter, const fg_profiler_setup *setup);

// These two wait for the sender's next flush.
void fg_reporter_put_memory(fg_reporter *reporter, const fg_profiler_setup *setup);
// Only the first is sent: misuse tends to recur in every frame.
void fg_reporter_put_misuse(fg_reporter *reporter, const char *message);
