#include "profiler/stream.h"

#include <stdio.h>
#include <string.h>

// An engine may build this file with Microsoft's compiler, which lacks GCC's built-in functions.
static int lowest_bit(uint32_t bits) {
#ifdef __GNUC__
  return __builtin_ctz(bits);
#else
  int index = 0;
  while (!(bits >> index & 1))
    index++;
  return index;
#endif
}

static unsigned count_bits(uint32_t bits) {
  unsigned count = 0;
  for (; bits; bits &= bits - 1)
    count++;
  return count;
}

static void store(unsigned char *at, uint64_t value, size_t size) {
  for (size_t i = 0; i < size; i++)
    at[i] = (unsigned char)(value >> (8 * i));
}

static void put_bytes(fg_stream_writer *writer, const void *bytes, size_t size) {
  if (writer->failed || !FG_RESERVE(writer->bytes, writer->bytes.count + size)) {
    writer->failed = true;
    return;
  }
  memcpy(writer->bytes.items + writer->bytes.count, bytes, size);
  writer->bytes.count += size;
}

static void put_number(fg_stream_writer *writer, uint64_t value, size_t size) {
  unsigned char bytes[sizeof value];
  store(bytes, value, size);
  put_bytes(writer, bytes, size);
}

static void put_real(fg_stream_writer *writer, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  put_number(writer, bits, 8);
}

static void put_text(fg_stream_writer *writer, const char *text) {
  size_t length = text ? strlen(text) : 0;
  if (length > FG_STREAM_MAX_TEXT) length = FG_STREAM_MAX_TEXT;
  put_number(writer, length, 2);
  if (length) put_bytes(writer, text, length);
}

// Returns where the record starts.
static size_t begin(fg_stream_writer *writer, fg_stream_type type) {
  size_t start = writer->bytes.count;
  put_number(writer, type, 4);
  put_number(writer, writer->source, 4);
  put_number(writer, 0, 4);
  return start;
}

static bool keep_if_whole(fg_stream_writer *writer, size_t start) {
  bool whole = !writer->failed;
  if (!whole) writer->bytes.count = start;
  writer->failed = false;
  return whole;
}

static bool end(fg_stream_writer *writer, size_t start) {
  size_t size = writer->bytes.count - start - FG_STREAM_RECORD_HEAD;
  if (size > FG_STREAM_MAX_RECORD) writer->failed = true;
  if (!writer->failed) store(writer->bytes.items + start + FG_STREAM_RECORD_HEAD - 4, size, 4);
  return keep_if_whole(writer, start);
}

bool fg_stream_put_start(fg_stream_writer *writer) {
  size_t start = writer->bytes.count;
  put_bytes(writer, FG_STREAM_MAGIC, strlen(FG_STREAM_MAGIC));
  put_number(writer, FG_STREAM_VERSION, 4);
  return keep_if_whole(writer, start);
}

static void put_names(fg_stream_writer *writer, uint32_t bits, int first_metric) {
  put_number(writer, count_bits(bits), 1);
  for (; bits; bits &= bits - 1)
    put_text(writer, fg_metric_names[first_metric + lowest_bit(bits)]);
}

bool fg_stream_put_source(fg_stream_writer *writer, const fg_stream_source *source) {
  writer->counters = source->counters & ((1U << FG_COUNTER_COUNT) - 1);
  writer->gauges = source->gauges & ((1U << FG_GAUGE_COUNT) - 1);
  size_t start = begin(writer, FG_STREAM_SOURCE);
  put_text(writer, source->api);
  put_text(writer, source->renderer);
  put_text(writer, source->vendor);
  put_text(writer, source->version);
  put_number(writer, source->mode, 1);
  put_number(writer, source->flags, 1);
  put_number(writer, source->width, 4);
  put_number(writer, source->height, 4);
  put_names(writer, writer->counters, FG_METRIC_COUNTERS);
  put_names(writer, writer->gauges, FG_METRIC_GAUGES);
  put_real(writer, source->timer_error);
  return end(writer, start);
}

bool fg_stream_put_device(fg_stream_writer *writer, const uint8_t uuid[FG_STREAM_UUID_SIZE]) {
  size_t start = begin(writer, FG_STREAM_DEVICE);
  put_bytes(writer, uuid, FG_STREAM_UUID_SIZE);
  return end(writer, start);
}

static bool put_new_sections(fg_stream_writer *writer, const fg_paths *paths) {
  for (; writer->sections_sent + 1 < paths->nodes.count; writer->sections_sent++) {
    const fg_path *node = &paths->nodes.items[writer->sections_sent + 1];
    size_t start = begin(writer, FG_STREAM_SECTION);
    put_number(writer, node->parent, 4);
    put_text(writer, node->name);
    if (!end(writer, start)) return false;
  }
  return true;
}

static void put_figures(fg_stream_writer *writer, const fg_record *record) {
  for (uint32_t bits = writer->gauges; bits; bits &= bits - 1)
    put_real(writer, record->gauges[lowest_bit(bits)]);
  put_number(writer, record->boundaries.count, 4);
  for (size_t i = 0; i < record->boundaries.count; i++) {
    put_real(writer, record->boundaries.items[i].gpu);
    put_number(writer, record->boundaries.items[i].cpu, 8);
    put_number(writer, record->boundaries.items[i].cpu_net, 8);
  }
  put_number(writer, record->spans.count, 4);
  for (size_t i = 0; i < record->spans.count; i++) {
    const fg_span *span = &record->spans.items[i];
    put_number(writer, span->path, 4);
    put_number(writer, span->parent, 4);
    put_number(writer, span->begin, 4);
    put_number(writer, span->end, 4);
    for (uint32_t bits = writer->counters; bits; bits &= bits - 1)
      put_number(writer, span->counters[lowest_bit(bits)], 8);
  }
}

static void put_passes(fg_stream_writer *writer, const fg_record *record) {
  size_t count = 0;
  for (size_t i = 0; i < record->spans.count; i++)
    count += record->spans.items[i].description != 0;
  if (count > 0) put_number(writer, count, 4);
  for (size_t i = 0; count > 0 && i < record->spans.count; i++) {
    if (!record->spans.items[i].description) continue;
    put_number(writer, i, 4);
    put_number(writer, record->spans.items[i].description, 4);
  }
}

static bool put_frame(fg_stream_writer *writer, const fg_record *record, fg_drop_reason dropped) {
  size_t start = begin(writer, FG_STREAM_FRAME);
  put_number(writer, record->index, 4);
  put_number(writer, record->began, 8);
  put_number(writer, dropped, 1);
  if (!dropped) put_figures(writer, record);
  if (!dropped) put_passes(writer, record);
  return end(writer, start);
}

bool fg_stream_put_frame(fg_stream_writer *writer, const fg_paths *paths, const fg_record *record) {
  if (put_new_sections(writer, paths) && put_frame(writer, record, record->dropped)) return true;
  return put_frame(writer, record, FG_DROP_INCOMPLETE);
}

bool fg_stream_put_memory(fg_stream_writer *writer, uint64_t time, const fg_stream_memory *figures,
                          size_t count) {
  if (count > FG_STREAM_MAX_LIST) return false;
  size_t start = begin(writer, FG_STREAM_MEMORY);
  put_number(writer, time, 8);
  put_number(writer, count, 1);
  for (size_t i = 0; i < count; i++) {
    put_text(writer, figures[i].adapter);
    put_text(writer, figures[i].segment);
    put_number(writer, figures[i].usage, 8);
    put_number(writer, figures[i].budget, 8);
  }
  return end(writer, start);
}

bool fg_stream_put_heaps(fg_stream_writer *writer, uint64_t time, const char *adapter,
                         const fg_stream_heap *heaps, size_t count) {
  fg_stream_memory figures[FG_MAX_HEAPS];
  char names[FG_MAX_HEAPS][48];
  if (count > FG_MAX_HEAPS) return false;
  for (size_t i = 0; i < count; i++) {
    snprintf(names[i], sizeof names[i], "heap %u, %s", (unsigned)i,
             heaps[i].local ? "local" : "non-local");
    figures[i] = (fg_stream_memory){adapter, names[i], heaps[i].usage, heaps[i].budget};
  }
  return fg_stream_put_memory(writer, time, figures, count);
}

bool fg_stream_put_unavailable(fg_stream_writer *writer, const char *metric, const char *reason) {
  size_t start = begin(writer, FG_STREAM_UNAVAILABLE);
  put_text(writer, metric);
  put_text(writer, reason);
  return end(writer, start);
}

bool fg_stream_put_question(fg_stream_writer *writer, const char *renderer, const char *version) {
  size_t start = begin(writer, FG_STREAM_QUESTION);
  put_text(writer, renderer);
  put_text(writer, version);
  return end(writer, start);
}

bool fg_stream_put_api_error(fg_stream_writer *writer, uint32_t index, const char *message) {
  size_t start = begin(writer, FG_STREAM_API_ERROR);
  put_number(writer, index, 4);
  put_text(writer, message);
  return end(writer, start);
}

bool fg_stream_put_calls(fg_stream_writer *writer, uint32_t index, const fg_stream_call *calls,
                         size_t count) {
  if (count > UINT16_MAX) return false;
  size_t start = begin(writer, FG_STREAM_CALLS);
  put_number(writer, index, 4);
  put_number(writer, count, 2);
  for (size_t i = 0; i < count; i++) {
    put_text(writer, calls[i].name);
    put_number(writer, calls[i].nanoseconds, 8);
    put_number(writer, calls[i].count, 8);
  }
  return end(writer, start);
}

bool fg_stream_put_stopped(fg_stream_writer *writer, uint32_t index) {
  size_t start = begin(writer, FG_STREAM_STOPPED);
  put_number(writer, index, 4);
  return end(writer, start);
}

bool fg_stream_put_picture(fg_stream_writer *writer, uint32_t index,
                           const fg_stream_picture *picture) {
  size_t start = begin(writer, FG_STREAM_PICTURE);
  put_number(writer, index, 4);
  put_text(writer, picture->name);
  put_text(writer, picture->problem);
  put_number(writer, picture->width, 4);
  put_number(writer, picture->height, 4);
  if (picture->rgb) put_bytes(writer, picture->rgb, (size_t)3 * picture->width * picture->height);
  return end(writer, start);
}

bool fg_stream_put_description(fg_stream_writer *writer, const char *fields, size_t size) {
  size_t start = begin(writer, FG_STREAM_DESCRIPTION);
  put_bytes(writer, fields, size);
  if (!end(writer, start)) return false;
  writer->descriptions_sent++;
  return true;
}

bool fg_stream_put_account(fg_stream_writer *writer, uint32_t index,
                           const fg_stream_account *account) {
  size_t start = begin(writer, FG_STREAM_ACCOUNT);
  put_number(writer, index, 4);
  put_number(writer, account->number, 4);
  put_number(writer, account->parent, 4);
  put_text(writer, account->name);
  put_number(writer, account->bytes, 8);
  put_number(writer, account->peak, 8);
  put_number(writer, account->resources, 8);
  return end(writer, start);
}

bool fg_stream_put_fields(fg_stream_writer *writer, fg_stream_type type, uint32_t index,
                          const fg_stream_field *fields, size_t count) {
  size_t start = begin(writer, type);
  put_number(writer, index, 4);
  for (const fg_stream_field *field = fields; field < fields + count; field++) {
    if (!field->value || !*field->value) continue;
    put_bytes(writer, field->key, strlen(field->key));
    put_bytes(writer, "=", 1);
    put_bytes(writer, field->value, strlen(field->value) + 1);
  }
  return end(writer, start);
}

bool fg_stream_put_note(fg_stream_writer *writer, fg_stream_type type, const char *text) {
  size_t start = begin(writer, type);
  if (text) put_text(writer, text);
  return end(writer, start);
}
