#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/samples.h"
#include "profiler/stream_reader.h"
#include "unit.h"

enum { FRAMES = 3 };

// One source with FRAMES frames of "frame/world", of which the second is dropped.
static fg_stream_writer write_stream(void) {
  fg_stream_writer writer = {.source = 7};
  fg_paths paths;
  fg_error error;
  uint32_t world = 0;
  assert_true(fg_paths_init(&paths));
  assert_true(fg_paths_child(&paths, 0, "world", 5, &world, &error));
  fg_boundary boundaries[] = {{0, 0, 0}, {10, 1, 1}, {40, 5, 4}};
  fg_span spans[] = {{0, 0, 0, 2, 0, {[FG_COUNTER_DRAW_CALLS] = 5}},
                     {world, 0, 1, 2, 0, {[FG_COUNTER_DRAW_CALLS] = 4}}};
  fg_record record = {.spans = {spans, 2, 2}, .boundaries = {boundaries, 3, 3}};
  record.gauges[FG_GAUGE_FRAME_TIME] = 99;
  fg_stream_source source = {.api = "gl",
                             .mode = FG_BOUNDARY_SERIAL,
                             .counters = 1U << FG_COUNTER_DRAW_CALLS,
                             .gauges = 1U << FG_GAUGE_FRAME_TIME};
  assert_true(fg_stream_put_start(&writer));
  assert_true(fg_stream_put_source(&writer, &source));
  assert_true(fg_stream_put_memory(&writer, 1, &(fg_stream_memory){"gpu", "local", 2, 3}, 1));
  assert_true(fg_stream_put_calls(&writer, 1, &(fg_stream_call){"glClear", 2, 3}, 1));
  for (record.index = 1; record.index <= FRAMES; record.index++) {
    record.dropped = record.index == 2 ? FG_DROP_DISJOINT : FG_NOT_DROPPED;
    assert_true(fg_stream_put_frame(&writer, &paths, &record));
  }
  fg_paths_free(&paths);
  return writer;
}

typedef struct reading {
  fg_samples samples;
  fg_stream_result last;
  fg_error error;
  size_t frames, unread;
} reading;

static reading read_stream(const unsigned char *bytes, size_t size, size_t step) {
  reading result = {.last = FG_STREAM_STARVED};
  fg_paths paths;
  assert_true(fg_paths_init(&paths));
  fg_stream_reader *reader = fg_stream_reader_create(&paths);
  for (size_t at = 0; at < size; at += step) {
    assert_true(fg_stream_feed(reader, bytes + at, size - at < step ? size - at : step));
    fg_stream_event event;
    while ((result.last = fg_stream_next(reader, &event, &result.error)) == FG_STREAM_EVENT) {
      if (event.type != FG_STREAM_FRAME) continue;
      assert_true(fg_samples_add(&result.samples, event.record));
      result.frames++;
    }
  }
  result.unread = fg_stream_unread(reader);
  fg_stream_reader_destroy(reader);
  fg_paths_free(&paths);
  return result;
}

static double figure(const reading *from, size_t path, int metric) {
  if (path >= from->samples.sections.count || !from->samples.sections.items) return -1;
  return fg_section_value(&from->samples.sections.items[path], metric, 1);
}

UNIT_TEST(frames_come_back_however_the_bytes_are_split) {
  fg_stream_writer writer = write_stream();
  for (size_t step = 1; step < 40; step++) {
    reading seen = read_stream(writer.bytes.items, writer.bytes.count, step);
    assert_int_equal(seen.frames, FRAMES);
    assert_int_equal(seen.unread, 0);
    assert_int_equal(seen.samples.dropped.items[0].reason, FG_DROP_DISJOINT);
    assert_exactly(figure(&seen, 1, FG_METRIC_GPU), 30);
    assert_exactly(figure(&seen, 1, FG_METRIC_CPU), 3);
    assert_exactly(figure(&seen, 1, FG_METRIC_COUNTERS + FG_COUNTER_DRAW_CALLS), 4);
    assert_exactly(figure(&seen, 0, FG_METRIC_GAUGES + FG_GAUGE_FRAME_TIME), 99);
    assert_true(isnan(figure(&seen, 1, FG_METRIC_COUNTERS + FG_COUNTER_TRIANGLES)));
    fg_samples_free(&seen.samples);
  }
  free(writer.bytes.items);
}

UNIT_TEST(a_cut_stream_yields_its_whole_frames) {
  fg_stream_writer writer = write_stream();
  size_t frames = 0;
  for (size_t size = 1; size < writer.bytes.count; size++) {
    reading seen = read_stream(writer.bytes.items, size, size);
    assert_int_equal(seen.last, FG_STREAM_STARVED);
    // A frame appears with its last byte.
    assert_in_range(seen.frames, frames, frames + 1);
    if (seen.frames > frames) assert_int_equal(seen.unread, 0);
    frames = seen.frames;
    fg_samples_free(&seen.samples);
  }
  assert_int_equal(frames, FRAMES - 1);
  free(writer.bytes.items);
}

UNIT_TEST(no_damage_gives_a_negative_time_or_a_crash) {
  fg_stream_writer writer = write_stream();
  size_t refused = 0;
  for (size_t bit = 0; bit < 8 * writer.bytes.count; bit++) {
    writer.bytes.items[bit / 8] ^= (unsigned char)(1 << bit % 8);
    reading seen = read_stream(writer.bytes.items, writer.bytes.count, writer.bytes.count);
    writer.bytes.items[bit / 8] ^= (unsigned char)(1 << bit % 8);
    refused += seen.last == FG_STREAM_BROKEN;
    for (size_t at = 0; at < seen.samples.frames.count; at++) {
      const fg_stored_frame *frame = &seen.samples.frames.items[at];
      for (size_t i = 0; i < frame->span_count; i++) {
        fg_timeline_span span = fg_samples_span(&seen.samples, frame, i);
        assert_false(span.end.gpu < span.begin.gpu);
      }
    }
    fg_samples_free(&seen.samples);
  }
  assert_true(refused > writer.bytes.count);
  free(writer.bytes.items);
}

UNIT_TEST(what_a_later_release_may_add_is_skipped) {
  fg_stream_writer writer = write_stream();
  unsigned char *name = memmem(writer.bytes.items, writer.bytes.count, "draw_calls", 10);
  name[0] = 'X';
  assert_true(fg_stream_put_note(&writer, (fg_stream_type)1000, "news"));
  reading seen = read_stream(writer.bytes.items, writer.bytes.count, 100);
  assert_int_equal(seen.frames, FRAMES);
  assert_int_equal(seen.unread, 0);
  assert_exactly(figure(&seen, 1, FG_METRIC_GPU), 30);
  assert_true(isnan(figure(&seen, 1, FG_METRIC_COUNTERS + FG_COUNTER_DRAW_CALLS)));
  fg_samples_free(&seen.samples);

  writer.bytes.items[strlen(FG_STREAM_MAGIC)]++;
  seen = read_stream(writer.bytes.items, writer.bytes.count, 100);
  assert_non_null(strstr(seen.error.message, "version 2"));
  free(writer.bytes.items);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(frames_come_back_however_the_bytes_are_split),
      cmocka_unit_test(a_cut_stream_yields_its_whole_frames),
      cmocka_unit_test(no_damage_gives_a_negative_time_or_a_crash),
      cmocka_unit_test(what_a_later_release_may_add_is_skipped),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
