// A reaper is the parent of a program under test, of a worker, or of the command of --build. It
// adopts whatever its child leaves behind, and ends it all: with SIGTERM, then with SIGKILL. It
// does so on SIGTERM, and when its own parent dies.
#pragma once

// A socket to the worker. The reaper writes one line to it: "error CAUSE" if the program could not
// start, else "exit STATUS" or "signal NUMBER NAME" when it has ended. It ends the stream
// once all have had their SIGTERM.
enum { FG_REAPER_CONTROL = 3 };

// `framegate --reaper`, for a program. `words` are the folder to work in, any number of NAME=VALUE,
// "--", and the command. The descendants may outlive the program, as a launcher's do, until the
// worker writes to the socket. Returns when none is left.
int fg_reaper_main(char **words);

// Forks, and returns in the child, which becomes the worker. The parent is its reaper, and passes
// SIGUSR1 on. When the child ends, the reaper ends all descendants, then itself with the same
// status. Standard output must be a pipe to the process that started this one.
void fg_reaper_guard_worker(void);

// `framegate --guarded COMMAND...`: the same for a command. Returns an exit status
// only if it cannot start.
int fg_reaper_run_guarded(char **command);
