// Starting, watching and ending child processes: workers, reapers, and commands such as git.
// A call that fails returns false, and leaves the cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum { FG_MAX_PASSED_DESCRIPTORS = 8 };

typedef struct fg_process_desc {
  const char *executable;       // a name with no slash is looked for on PATH
  const char *const *arguments; // argv, ending in NULL
  const char *folder;           // to work in; NULL is ours
  // Changes to our environment, ending in NULL: "NAME=VALUE" sets, and "NAME" alone unsets.
  const char *const *variables;
  // What the child gets as its descriptors 1, 2, 3 and so on. Its standard input is empty.
  int descriptors[FG_MAX_PASSED_DESCRIPTORS];
  size_t descriptor_count;
  // By default the child leads a new process group, so that whatever it starts can be ended with
  // it. In our group it can prompt at the terminal, but signals reach the child alone.
  bool share_group;
} fg_process_desc;

// A zeroed one counts as finished.
typedef struct fg_process {
  pid_t pid;
  bool leads_group;
} fg_process;

typedef struct fg_process_end {
  enum { FG_PROCESS_EXITED, FG_PROCESS_SIGNALLED, FG_PROCESS_STUCK } kind;
  int number; // the exit status, or the signal
} fg_process_end;

bool fg_process_start(fg_process *process, const fg_process_desc *desc);

// Whether it has exited within that time. It stays a zombie, so its pid and its group remain ours.
bool fg_process_wait(const fg_process *process, double seconds);

// Asks a worker to note its line and exit; see fg_catch_fatal_signals.
void fg_process_ask_to_stop(const fg_process *process);

// Sends SIGTERM to the process and its group.
void fg_process_terminate(const fg_process *process);

// Kills the process and its group, and collects it. One that is stuck inside a kernel driver cannot
// be collected, and is given up after two seconds.
fg_process_end fg_process_finish(fg_process *process);
