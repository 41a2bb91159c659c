// A last chance to read timestamps, while the driver still works.
#pragma once

// Calls `function` when this thread ends, or exits the process; but not in a forked child, which
// has copies of contexts that it cannot use, and of locks that nobody will release.
void fg_at_thread_exit(void (*function)(void));
