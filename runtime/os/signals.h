// The signals that this process handles: Ctrl-C and its like in the supervisor, and crashes and the
// request to stop in a worker.
#pragma once

#include <stdbool.h>

// From now on SIGINT, SIGTERM and SIGHUP are only noted, and a write to a closed pipe or past a
// file size limit fails instead of ending the process.
void fg_catch_interruptions(void);

// The name of the last such signal, or NULL if none has come.
const char *fg_interruption(void);

// Calls `handler`, inside a signal handler, when this process crashes or when its parent calls
// fg_process_ask_to_stop. After a crash the process then dies of its signal. After a request it
// goes on, and `handler` must see that it exits.
void fg_catch_fatal_signals(void (*handler)(bool asked_to_stop));
