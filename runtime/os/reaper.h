// The process between a worker and a program under test. It adopts whatever the program leaves
// behind, and ends it all once the worker writes to it or dies: with SIGTERM, then with SIGKILL.
// It is this executable, started as `framegate --reaper` by measure/program/process.lua.
#pragma once

// A socket to the worker. The reaper writes one line to it: "error CAUSE" if the program could not
// start, else "exit STATUS" or "signal NUMBER NAME" when it has ended. It ends the stream
// once all have had their SIGTERM.
enum { FG_REAPER_CONTROL = 3 };

// `words` are the folder to work in, any number of NAME=VALUE, "--", and the command.
// Returns when no descendant is left.
int fg_reaper_main(char **words);

// The same for what a script starts. It forks, and returns in the child, which becomes the worker.
// The parent passes SIGUSR1 on. When the worker ends, on SIGTERM, or when the supervisor dies, it
// ends all its descendants, and then itself with the worker's status.
void fg_reaper_guard_worker(void);
