#include "library/reporting.h"

#include "base/clock.h"

#ifdef _WIN32
enum { GAUGES = 1 << FG_GAUGE_FRAME_TIME | 1 << FG_GAUGE_BOUNDARY_COST };
#else
enum { GAUGES = 1 << FG_GAUGE_FRAME_TIME | 1 << FG_GAUGE_BOUNDARY_COST | 1 << FG_GAUGE_CPU_LOAD };
#endif

void fg_reporter_open(fg_reporter *reporter, const fg_profiler_setup *setup) {
  *reporter = (fg_reporter){0};
  fg_sender *sender = &reporter->sender;
  unsigned ways = FG_SEND_TO_CAPTURE;
  // After a handover, the runner gets these frames from the preloaded library.
  if (!setup->handover) ways |= FG_SEND_TO_SOCKET | FG_SEND_TO_PIPE;
  if (!fg_sender_open(sender, ways)) return;

  fg_stream_source source = {
      .api = setup->api->name,
      .renderer = setup->renderer,
      .vendor = setup->vendor,
      .version = setup->version,
      .mode = setup->timer.valid_bits ? setup->mode : FG_BOUNDARY_NONE,
      .flags = (setup->timer_checked ? FG_SOURCE_TIMER_CHECKED : 0) |
               (setup->overlaps ? FG_SOURCE_OVERLAPS : 0),
      .gauges = GAUGES,
      .timer_error = setup->timer_error,
  };
  if (fg_sender_put_source(sender, source) && setup->has_uuid)
    fg_stream_put_device(&sender->writer, setup->uuid);
  if (source.mode == FG_BOUNDARY_NONE && setup->timer_checked)
    fg_sender_put_unavailable(sender, "gpu",
                              "in neither boundary mode do the timestamps agree with known work");
  fg_sender_flush(sender);
}

void fg_reporter_put_memory(fg_reporter *reporter, const fg_profiler_setup *setup) {
  fg_sender *sender = &reporter->sender;
  if (!fg_sender_is_open(sender) || reporter->lacks_memory_figures || !setup->api->read_heaps)
    return;
  fg_heaps heaps;
  fg_error error;
  if (!setup->api->read_heaps(setup->self, &heaps, &error)) {
    reporter->lacks_memory_figures = true;
    fg_sender_put_unavailable(sender, "memory_driver", error.message);
    fg_sender_put_unavailable(sender, "memory_budget", error.message);
    return;
  }
  fg_stream_put_heaps(&sender->writer, fg_now(), setup->renderer, heaps.items, heaps.count);
}

void fg_reporter_put_misuse(fg_reporter *reporter, const char *message) {
  if (!reporter->has_warned) fg_sender_put_note(&reporter->sender, FG_STREAM_WARNING, message);
  reporter->has_warned = true;
}
