#include "library/outlet.h"

#include <stdlib.h>

#include "base/clock.h"
#include "library/capture.h"

#ifdef _WIN32
enum { GAUGES = 1 << FG_GAUGE_FRAME_TIME | 1 << FG_GAUGE_BOUNDARY_COST };
#else
enum { GAUGES = 1 << FG_GAUGE_FRAME_TIME | 1 << FG_GAUGE_BOUNDARY_COST | 1 << FG_GAUGE_CPU_LOAD };
#endif

void fg_outlet_open(fg_outlet *outlet, const fg_backend *backend) {
  *outlet = (fg_outlet){0};
  bool reaches_runner = backend->handover || fg_link_open(&outlet->link);
  outlet->to_file = fg_capture_join(!reaches_runner, &outlet->writer.source);
  if (!fg_outlet_is_open(outlet)) return;

  fg_stream_source source = {
      .api = backend->api->name,
      .renderer = backend->renderer,
      .vendor = backend->vendor,
      .version = backend->version,
      .mode = backend->timer.valid_bits ? backend->mode : FG_BOUNDARY_NONE,
      .flags = (outlet->link.takes_turns ? FG_SOURCE_TAKES_TURNS : 0) |
               (backend->timer_checked ? FG_SOURCE_TIMER_CHECKED : 0),
      .gauges = GAUGES,
  };
  fg_stream_put_source(&outlet->writer, &source);
  if (source.mode == FG_BOUNDARY_NONE && backend->timer_checked)
    fg_stream_put_unavailable(&outlet->writer, "gpu",
                              "in neither boundary mode do the timestamps agree with known work");
  fg_outlet_flush(outlet);
}

void fg_outlet_close(fg_outlet *outlet) {
  if (fg_outlet_is_open(outlet)) fg_stream_put_note(&outlet->writer, FG_STREAM_END, NULL);
  fg_outlet_flush(outlet);
  fg_link_close(&outlet->link);
  free(outlet->writer.bytes.items);
}

void fg_outlet_frame(fg_outlet *outlet, const fg_paths *paths, const fg_record *record) {
  if (fg_outlet_is_open(outlet)) fg_stream_put_frame(&outlet->writer, paths, record);
}

void fg_outlet_memory(fg_outlet *outlet, const fg_backend *backend) {
  if (!fg_outlet_is_open(outlet) || outlet->lacks_memory || !backend->api->read_heaps) return;
  fg_heaps heaps;
  fg_error error;
  if (!backend->api->read_heaps(backend->self, &heaps, &error)) {
    outlet->lacks_memory = true;
    fg_stream_put_unavailable(&outlet->writer, "memory_driver", error.message);
    fg_stream_put_unavailable(&outlet->writer, "memory_budget", error.message);
    return;
  }
  fg_stream_memory figures[FG_MAX_HEAPS];
  char names[FG_MAX_HEAPS][48];
  for (size_t i = 0; i < heaps.count; i++) {
    const fg_heap *heap = &heaps.items[i];
    snprintf(names[i], sizeof names[i], "heap %zu, %s", i, heap->local ? "local" : "non-local");
    figures[i] = (fg_stream_memory){backend->renderer, names[i], heap->usage, heap->budget};
  }
  fg_stream_put_memory(&outlet->writer, fg_now(), figures, heaps.count);
}

void fg_outlet_misuse(fg_outlet *outlet, const char *message) {
  if (fg_outlet_is_open(outlet) && !outlet->has_warned)
    fg_stream_put_note(&outlet->writer, FG_STREAM_WARNING, message);
  outlet->has_warned = true;
}

void fg_outlet_lost(fg_outlet *outlet) {
  if (fg_outlet_is_open(outlet)) fg_stream_put_note(&outlet->writer, FG_STREAM_LOST, NULL);
}

void fg_outlet_flush(fg_outlet *outlet) {
  fg_stream_writer *writer = &outlet->writer;
  if (!writer->bytes.count) return;
  if (outlet->to_file) outlet->to_file = fg_capture_write(writer->bytes.items, writer->bytes.count);
  fg_link_send(&outlet->link, writer);
}
