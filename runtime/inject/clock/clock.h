// The fixed clock, as the preloaded library sees it. The runner preloads it only when asked:
//
//   FRAMEGATE_CLOCK      "STEP PATIENCE" in nanoseconds: the length of a frame, and the real time
//                        after which a clock that stands still begins to run
//   FRAMEGATE_CLOCK_FOR  "/game/editor/": the file names of the executables that get it
#pragma once

// Moves the program's clocks on by one frame. Returns a warning, at most once, or NULL.
__attribute__((visibility("default"))) const char *framegate_clock_end_frame(void);
