// The one stream file that all senders of a process write to: the capture that FRAMEGATE_CAPTURE
// names, or the runner's FRAMEGATE_PIPE. Safe on any thread.
#pragma once

#include "profiler/stream.h"

// Opens the file at the first call, and gives a new source number. If both kinds are allowed, the
// pipe comes first. False if there is no file to write.
bool fg_capture_join(bool allow_pipe, bool allow_capture, uint32_t *source);

// Hands whole records to the system at once, so that a crash loses none. False once a write fails.
bool fg_capture_write(const void *bytes, size_t size);
