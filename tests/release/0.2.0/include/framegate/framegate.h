// framegate's profiler: nested sections of GPU time, read some frames later without blocking.
// Include <framegate/gl.h>, <framegate/vulkan.h> or <framegate/d3d11.h>, which make a profiler.
//
// - A profiler serves one context or queue, and one thread at a time. Several may run at once.
// - A call that fails returns false or NULL, and fg_last_error says why. Misuse inside a frame also
//   drops that frame. A NULL profiler is safe in every call.
// - Times are milliseconds. One that was not measured is NAN, never 0.
// - Structs that the library hands out may gain members at their end: never make or step over one.
//   Start a description from zero: later releases turn its `reserved` words into options.
// - With FG_DISABLE defined, every call does nothing, and there is nothing to link.
#ifndef FRAMEGATE_FRAMEGATE_H
#define FRAMEGATE_FRAMEGATE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#if defined(FG_DISABLE) && defined(__GNUC__)
#define FG_API static inline __attribute__((always_inline, unused))
#elif defined(FG_DISABLE)
#define FG_API static inline
#elif !defined(FG_API)
#define FG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fg_profiler fg_profiler;

// One entry into a section. `start` and `end` count from the start of the frame.
typedef struct fg_section {
  const char *name;                  // lives as long as the profiler
  const struct fg_section *parent;   // NULL for the root
  const struct fg_section *children; // the first, or NULL
  const struct fg_section *next;     // the next child of the same parent, or NULL
  double start, end, duration;       // on the GPU, children included
  double cpu_duration;               // from begin to end, less the profiler's own time
} fg_section;

typedef struct fg_frame {
  uint64_t index;         // 1 for the profiler's first frame
  const char *dropped;    // NULL if the frame was measured; else why not
  const fg_section *root; // "frame". In a dropped frame it has no times and no children
  double frame_time;      // on the CPU, from the end of the frame before to the end of this one
} fg_frame;

// Running totals. Every frame that has ended is measured, dropped or in flight.
typedef struct fg_totals {
  uint64_t measured, dropped, in_flight;
  uint64_t unread; // of those measured or dropped: discarded, since 64 newer ones awaited a poll
} fg_totals;

// The process's share of one heap (Vulkan) or memory segment group (Direct3D 11), in bytes.
typedef struct fg_heap {
  const struct fg_heap *next; // or NULL
  uint64_t usage, budget;
  bool local; // it is the GPU's own memory
} fg_heap;

// If a frame is still open, drops it, begins the new one all the same, and returns false.
// In one of the runner's comparisons, it waits for this program's turn.
FG_API bool fg_frame_begin(fg_profiler *profiler);
// Never waits for the GPU, but with OpenGL's serial timer. False if the frame is dropped already.
FG_API bool fg_frame_end(fg_profiler *profiler);

// The name is copied, and has 1 to 255 bytes. Sections nest up to 64 deep, inside a frame.
FG_API bool fg_section_begin(fg_profiler *profiler, const char *name);
FG_API bool fg_section_end(fg_profiler *profiler);

// The oldest finished frame, measured or dropped, or NULL. Never waits. Polling is optional.
FG_API const fg_frame *fg_frame_poll(fg_profiler *profiler);
// Gives a polled frame back. Until then it stays valid, and may be read on any thread.
FG_API void fg_frame_recycle(fg_profiler *profiler, const fg_frame *frame);
// Writes the tree as indented text, for people to read.
FG_API void fg_frame_print(const fg_frame *frame, FILE *file);

// Between frames: waits until all that have ended can be polled. Gives up after 5 seconds.
FG_API bool fg_profiler_wait(fg_profiler *profiler);
// These two results are valid until the same call is next made on that profiler.
FG_API const fg_totals *fg_profiler_totals(fg_profiler *profiler);
// The first heap, read now. Fails where the driver has no figures, as OpenGL never has.
FG_API const fg_heap *fg_profiler_memory(fg_profiler *profiler);

// Sends the last frames to the runner or the capture file, and frees all frames, polled or not.
// Call it while the context or device still lives.
FG_API void fg_profiler_destroy(fg_profiler *profiler);

// Why the last call that failed on this thread did; "" if none has.
FG_API const char *fg_last_error(void);

#ifdef FG_DISABLE
// clang-format off
FG_API bool fg_frame_begin(fg_profiler *profiler) { (void)profiler; return true; }
FG_API bool fg_frame_end(fg_profiler *profiler) { (void)profiler; return true; }
FG_API bool fg_section_begin(fg_profiler *profiler, const char *name) { (void)profiler; (void)name; return true; }
FG_API bool fg_section_end(fg_profiler *profiler) { (void)profiler; return true; }
FG_API const fg_frame *fg_frame_poll(fg_profiler *profiler) { (void)profiler; return NULL; }
FG_API void fg_frame_recycle(fg_profiler *profiler, const fg_frame *frame) { (void)profiler; (void)frame; }
FG_API void fg_frame_print(const fg_frame *frame, FILE *file) { (void)frame; (void)file; }
FG_API bool fg_profiler_wait(fg_profiler *profiler) { (void)profiler; return true; }
FG_API const fg_totals *fg_profiler_totals(fg_profiler *profiler) { static const fg_totals none = {0, 0, 0, 0}; (void)profiler; return &none; }
FG_API const fg_heap *fg_profiler_memory(fg_profiler *profiler) { (void)profiler; return NULL; }
FG_API void fg_profiler_destroy(fg_profiler *profiler) { (void)profiler; }
FG_API const char *fg_last_error(void) { return "framegate is compiled out by FG_DISABLE"; }
// Private to these headers. Not NULL, so that the caller's check for failure passes.
FG_API fg_profiler *fg_disabled_profiler(const void *desc) { static char none; (void)desc; return (fg_profiler *)(void *)&none; }
// clang-format on
#endif

#ifdef __cplusplus
}

// A section that lasts to the end of its block.
class fg_scoped_section {
public:
  fg_scoped_section(fg_profiler *profiler, const char *name) : profiler_(profiler) {
    fg_section_begin(profiler, name);
  }
  ~fg_scoped_section() {
    fg_section_end(profiler_);
  }
  fg_scoped_section(const fg_scoped_section &) = delete;
  fg_scoped_section &operator=(const fg_scoped_section &) = delete;

private:
  fg_profiler *profiler_;
};
#endif

#endif
