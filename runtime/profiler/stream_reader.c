#include "profiler/stream_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { START_SIZE = 12, MAGIC_SIZE = 8, NOT_OURS = -1 };

// Figures stay below this, so that sums of them fit an integer.
static const double LARGEST_FIGURE = 0x1p53;

// Where each of a source's counters or gauges goes in a record.
typedef struct metric_map {
  size_t count;
  int16_t slots[FG_STREAM_MAX_LIST];
} metric_map;

typedef struct source {
  uint32_t id;
  metric_map counters, gauges;
  FG_ARRAY(uint32_t) paths;        // by the source's own section number
  uint32_t descriptions, accounts; // how many it has sent
} source;

struct fg_stream_reader {
  fg_paths *paths;
  FG_ARRAY(unsigned char) bytes;
  size_t consumed;  // of `bytes`
  uint64_t dropped; // bytes of the stream before `bytes`
  bool started;
  FG_ARRAY(source) sources;

  // The record that is being read. Once `fault` is set, every read gives zero.
  unsigned char *at, *end;
  const char *fault;

  fg_record record;
  fg_stream_memory memory[FG_STREAM_MAX_LIST];
  FG_ARRAY(fg_stream_call) calls;
};

fg_stream_reader *fg_stream_reader_create(fg_paths *paths) {
  fg_stream_reader *reader = calloc(1, sizeof *reader);
  if (reader) reader->paths = paths;
  return reader;
}

void fg_stream_reader_destroy(fg_stream_reader *reader) {
  if (!reader) return;
  for (size_t i = 0; i < reader->sources.count; i++)
    free(reader->sources.items[i].paths.items);
  free(reader->sources.items);
  free(reader->bytes.items);
  free(reader->record.spans.items);
  free(reader->record.boundaries.items);
  free(reader->calls.items);
  free(reader);
}

size_t fg_stream_unread(const fg_stream_reader *reader) {
  return reader->bytes.count - reader->consumed;
}

bool fg_stream_feed(fg_stream_reader *reader, const void *bytes, size_t size) {
  size_t unread = fg_stream_unread(reader);
  if (reader->consumed)
    memmove(reader->bytes.items, reader->bytes.items + reader->consumed, unread);
  reader->dropped += reader->consumed;
  reader->consumed = 0;
  reader->bytes.count = unread;
  if (!FG_RESERVE(reader->bytes, unread + size)) return false;
  if (size) memcpy(reader->bytes.items + unread, bytes, size);
  reader->bytes.count += size;
  return true;
}

// Notes the fault unless `sound`. False once there is any, from this call or an earlier one.
static bool require(fg_stream_reader *reader, bool sound, const char *fault) {
  if (!sound && !reader->fault) reader->fault = fault;
  return !reader->fault;
}

static bool has_room(fg_stream_reader *reader, uint64_t size) {
  return require(reader, size <= (uint64_t)(reader->end - reader->at),
                 "a record is shorter than its contents");
}

static uint64_t load(const unsigned char *at, size_t size) {
  uint64_t value = 0;
  for (size_t i = 0; i < size; i++)
    value |= (uint64_t)at[i] << (8 * i);
  return value;
}

static uint64_t take(fg_stream_reader *reader, size_t size) {
  if (!has_room(reader, size)) return 0;
  reader->at += size;
  return load(reader->at - size, size);
}

static uint64_t take_figure(fg_stream_reader *reader, bool may_be_unknown) {
  uint64_t value = take(reader, 8);
  require(reader, (double)value < LARGEST_FIGURE || (may_be_unknown && value == FG_UNKNOWN),
          "a figure is out of range");
  return value;
}

static double take_real(fg_stream_reader *reader) {
  uint64_t bits = take(reader, 8);
  double value;
  memcpy(&value, &bits, sizeof value);
  require(reader, isnan(value) || (value >= 0 && value < LARGEST_FIGURE),
          "a figure is out of range");
  return value;
}

// Moves the text over its own length, which makes room to end it in place.
static const char *take_text(fg_stream_reader *reader) {
  size_t length = (size_t)take(reader, 2);
  if (!has_room(reader, length)) return "";
  char *text = memmove(reader->at - 2, reader->at, length);
  text[length] = 0;
  reader->at += length;
  return text;
}

// Returns a bit for each of ours that is listed.
static uint32_t take_names(fg_stream_reader *reader, metric_map *map, int first, int known) {
  uint32_t bits = 0;
  map->count = (size_t)take(reader, 1);
  for (size_t i = 0; i < map->count; i++) {
    const char *name = take_text(reader);
    map->slots[i] = NOT_OURS;
    for (int slot = 0; slot < known; slot++)
      if (strcmp(name, fg_metric_names[first + slot]) == 0) map->slots[i] = (int16_t)slot;
    if (map->slots[i] != NOT_OURS) bits |= 1U << map->slots[i];
  }
  return bits;
}

static source *find_source(fg_stream_reader *reader, uint32_t id) {
  for (size_t i = reader->sources.count; i-- > 0;)
    if (reader->sources.items[i].id == id) return &reader->sources.items[i];
  return NULL;
}

static void take_source(fg_stream_reader *reader, fg_stream_event *event) {
  require(reader, !find_source(reader, event->source), "a source begins twice");
  if (!require(reader, reader->sources.count < FG_STREAM_MAX_SOURCES, "too many sources") ||
      !require(reader, FG_PUSH(reader->sources, (source){.id = event->source}), "out of memory"))
    return;
  source *added = &reader->sources.items[reader->sources.count - 1];
  require(reader, FG_PUSH(added->paths, FG_ROOT_PATH), "out of memory");
  fg_stream_source *about = &event->about;
  about->api = take_text(reader);
  about->renderer = take_text(reader);
  about->vendor = take_text(reader);
  about->version = take_text(reader);
  uint64_t mode = take(reader, 1);
  require(reader, mode <= FG_BOUNDARY_SERIAL, "an unknown boundary mode");
  about->mode = (fg_boundary_mode)mode;
  about->flags = (unsigned)take(reader, 1);
  about->width = (uint32_t)take(reader, 4);
  about->height = (uint32_t)take(reader, 4);
  about->counters = take_names(reader, &added->counters, FG_METRIC_COUNTERS, FG_COUNTER_COUNT);
  about->gauges = take_names(reader, &added->gauges, FG_METRIC_GAUGES, FG_GAUGE_COUNT);
  about->timer_error = reader->at < reader->end ? take_real(reader) : NAN;
}

static void take_section(fg_stream_reader *reader, source *from) {
  uint64_t parent = take(reader, 4);
  const char *name = take_text(reader);
  require(reader, from->paths.count <= FG_MAX_PATHS, "too many sections");
  if (!require(reader, parent < from->paths.count, "a section has no parent")) return;
  uint32_t path;
  fg_error error;
  bool added =
      fg_paths_child(reader->paths, from->paths.items[parent], name, strlen(name), &path, &error);
  if (require(reader, added, "a section is past the limits on names, depth or number"))
    require(reader, FG_PUSH(from->paths, path), "out of memory");
}

// On any of its clocks.
static bool is_before(const fg_boundary *a, const fg_boundary *b) {
  return a->gpu < b->gpu || a->cpu < b->cpu || a->cpu_net < b->cpu_net;
}

static void take_boundaries(fg_stream_reader *reader) {
  fg_record *record = &reader->record;
  size_t count = (size_t)take(reader, 4);
  if (!has_room(reader, (uint64_t)count * 24) ||
      !require(reader, FG_RESERVE(record->boundaries, count), "out of memory"))
    return;
  for (size_t i = 0; i < count; i++) {
    fg_boundary *next = &record->boundaries.items[i];
    next->gpu = take_real(reader);
    next->cpu = take_figure(reader, false);
    next->cpu_net = take_figure(reader, false);
  }
  record->boundaries.count = count;
}

static bool fits_tree(const fg_stream_reader *reader, const fg_span *span, size_t position) {
  const fg_record *record = &reader->record;
  if (span->begin > span->end || span->end >= record->boundaries.count) return false;
  if (position == 0) return span->path == FG_ROOT_PATH && span->parent == 0;
  if (span->path == FG_ROOT_PATH || span->parent >= position) return false;
  const fg_span *parent = &record->spans.items[span->parent];
  return reader->paths->nodes.items[span->path].parent == parent->path &&
         span->begin >= parent->begin && span->end <= parent->end;
}

static void take_spans(fg_stream_reader *reader, const source *from) {
  fg_record *record = &reader->record;
  size_t count = (size_t)take(reader, 4);
  const fg_boundary *boundaries = record->boundaries.items;
  require(reader, count > 0, "a frame is empty");
  if (!has_room(reader, (uint64_t)count * (16 + 8 * from->counters.count)) ||
      !require(reader, FG_RESERVE(record->spans, count), "out of memory"))
    return;
  for (size_t i = 0; i < count; i++) {
    fg_span *span = &record->spans.items[i];
    uint64_t section = take(reader, 4);
    if (!require(reader, section < from->paths.count, "a frame has an unknown section")) return;
    span->path = from->paths.items[section];
    span->description = 0;
    span->parent = (uint32_t)take(reader, 4);
    span->begin = (uint32_t)take(reader, 4);
    span->end = (uint32_t)take(reader, 4);
    if (require(reader, fits_tree(reader, span, i), "a frame's sections do not form a tree"))
      require(reader, !is_before(&boundaries[span->end], &boundaries[span->begin]),
              "a frame's times run backwards");
    for (int slot = 0; slot < FG_COUNTER_COUNT; slot++)
      span->counters[slot] = FG_UNKNOWN;
    for (size_t listed = 0; listed < from->counters.count; listed++) {
      int slot = from->counters.slots[listed];
      if (slot == NOT_OURS)
        take(reader, 8);
      else
        span->counters[slot] = take_figure(reader, true);
    }
  }
  record->spans.count = count;
}

static void take_passes(fg_stream_reader *reader, const source *from) {
  for (uint64_t count = take(reader, 4); count > 0; count--) {
    uint64_t span = take(reader, 4), description = take(reader, 4);
    bool is_known =
        span > 0 && span < reader->record.spans.count && description <= from->descriptions;
    if (!require(reader, is_known, "a frame has an unknown pass")) return;
    reader->record.spans.items[span].description = (uint32_t)description;
  }
}

static void take_frame(fg_stream_reader *reader, const source *from, fg_stream_event *event) {
  fg_record *record = event->record = &reader->record;
  record->spans.count = record->boundaries.count = 0;
  for (int slot = 0; slot < FG_GAUGE_COUNT; slot++)
    record->gauges[slot] = NAN;
  record->index = (uint32_t)take(reader, 4);
  record->began = take(reader, 8);
  uint64_t reason = take(reader, 1); // a later version may know more of them
  record->dropped = reason > FG_DROP_UNDELIVERED ? FG_DROP_INCOMPLETE : (fg_drop_reason)reason;
  if (record->dropped) return;
  for (size_t listed = 0; listed < from->gauges.count; listed++) {
    int slot = from->gauges.slots[listed];
    if (slot == NOT_OURS)
      take(reader, 8);
    else
      record->gauges[slot] = take_real(reader);
  }
  take_boundaries(reader);
  take_spans(reader, from);
  if (reader->at < reader->end) take_passes(reader, from);
}

static void take_memory(fg_stream_reader *reader, fg_stream_event *event) {
  event->time = take(reader, 8);
  event->count = (size_t)take(reader, 1);
  event->memory = reader->memory;
  for (fg_stream_memory *figure = reader->memory; figure < reader->memory + event->count;
       figure++) {
    figure->adapter = take_text(reader);
    figure->segment = take_text(reader);
    figure->usage = take_figure(reader, false);
    figure->budget = take_figure(reader, true);
  }
}

static void take_calls(fg_stream_reader *reader, fg_stream_event *event) {
  event->index = (uint32_t)take(reader, 4);
  event->count = (size_t)take(reader, 2);
  if (!require(reader, FG_RESERVE(reader->calls, event->count), "out of memory")) return;
  event->calls = reader->calls.items;
  for (size_t i = 0; i < event->count; i++) {
    reader->calls.items[i].name = take_text(reader);
    reader->calls.items[i].nanoseconds = take_figure(reader, false);
    reader->calls.items[i].count = take_figure(reader, false);
  }
}

static void take_picture(fg_stream_reader *reader, fg_stream_event *event) {
  fg_stream_picture *picture = &event->picture;
  event->index = (uint32_t)take(reader, 4);
  picture->name = take_text(reader);
  picture->problem = take_text(reader);
  picture->width = (uint32_t)take(reader, 4);
  picture->height = (uint32_t)take(reader, 4);
  uint64_t pixels = (uint64_t)picture->width * picture->height;
  if (pixels > 0 && has_room(reader, pixels) && has_room(reader, 3 * pixels))
    picture->rgb = reader->at;
}

static void take_fields(fg_stream_reader *reader, fg_stream_event *event) {
  event->fields = (const char *)reader->at;
  event->count = (size_t)(reader->end - reader->at);
}

static void take_account(fg_stream_reader *reader, source *from, fg_stream_event *event) {
  fg_stream_account *account = &event->account;
  event->index = (uint32_t)take(reader, 4);
  account->number = (uint32_t)take(reader, 4);
  account->parent = (uint32_t)take(reader, 4);
  account->name = take_text(reader);
  account->bytes = take_figure(reader, false);
  account->peak = take_figure(reader, false);
  account->resources = take_figure(reader, false);
  bool has_parent = account->number == 0 || account->parent < account->number;
  require(reader, has_parent && account->number <= from->accounts, "an account has no parent");
  if (account->number == from->accounts) from->accounts++;
}

// Returns whether the record is one for the caller.
static bool take_record(fg_stream_reader *reader, uint64_t type, fg_stream_event *event) {
  if (type < FG_STREAM_SOURCE || type > FG_STREAM_PIPELINE) return false;
  event->type = (fg_stream_type)type;
  if (type == FG_STREAM_API_ERROR) {
    event->index = (uint32_t)take(reader, 4);
    event->text = take_text(reader);
    return true;
  }
  source *from = find_source(reader, event->source);
  if (!from && type != FG_STREAM_SOURCE && type != FG_STREAM_HINT && type != FG_STREAM_QUESTION)
    return require(reader, false, "a record comes before its source");
  if (type == FG_STREAM_SOURCE) take_source(reader, event);
  if (type == FG_STREAM_DEVICE && has_room(reader, FG_STREAM_UUID_SIZE)) event->uuid = reader->at;
  if (type == FG_STREAM_SECTION) take_section(reader, from);
  if (type == FG_STREAM_FRAME) take_frame(reader, from, event);
  if (type == FG_STREAM_MEMORY) take_memory(reader, event);
  if (type == FG_STREAM_STOPPED) event->index = (uint32_t)take(reader, 4);
  if (type == FG_STREAM_PICTURE) take_picture(reader, event);
  if (type == FG_STREAM_CALLS) take_calls(reader, event);
  if (type >= FG_STREAM_DRAW) event->index = (uint32_t)take(reader, 4);
  if (type >= FG_STREAM_DRAW || type == FG_STREAM_DESCRIPTION) take_fields(reader, event);
  if (type == FG_STREAM_DESCRIPTION) from->descriptions++;
  if (type == FG_STREAM_ACCOUNT) take_account(reader, from, event);
  if (type == FG_STREAM_QUESTION) {
    event->about.renderer = take_text(reader);
    event->about.version = take_text(reader);
  }
  if (type == FG_STREAM_UNAVAILABLE) event->metric = take_text(reader);
  if (type == FG_STREAM_UNAVAILABLE || type == FG_STREAM_WARNING || type == FG_STREAM_HINT)
    event->text = take_text(reader);
  return type != FG_STREAM_SECTION;
}

static bool check_start(fg_stream_reader *reader, fg_error *error) {
  size_t size = reader->bytes.count;
  if (size &&
      memcmp(reader->bytes.items, FG_STREAM_MAGIC, size < MAGIC_SIZE ? size : MAGIC_SIZE) != 0)
    return fg_fail(error, FG_INVALID, "it is not a framegate capture");
  if (size < START_SIZE) return true;
  unsigned long version = (unsigned long)load(reader->bytes.items + MAGIC_SIZE, 4);
  if (version != FG_STREAM_VERSION)
    return fg_fail(error, FG_INVALID, "its format has version %lu, and this framegate reads %d",
                   version, FG_STREAM_VERSION);
  reader->started = true;
  reader->consumed = START_SIZE;
  return true;
}

fg_stream_result fg_stream_next(fg_stream_reader *reader, fg_stream_event *event, fg_error *error) {
  if (!reader->started && !check_start(reader, error)) return FG_STREAM_BROKEN;
  while (reader->started && !reader->fault && fg_stream_unread(reader) >= FG_STREAM_RECORD_HEAD) {
    unsigned char *head = reader->bytes.items + reader->consumed;
    size_t size = (size_t)load(head + 8, 4);
    if (!require(reader, size <= FG_STREAM_MAX_RECORD, "a record is over 64 MiB")) break;
    if (fg_stream_unread(reader) < FG_STREAM_RECORD_HEAD + size) break;
    reader->at = head + FG_STREAM_RECORD_HEAD;
    reader->end = reader->at + size;
    *event = (fg_stream_event){.source = (uint32_t)load(head + 4, 4)};
    bool wanted = take_record(reader, load(head, 4), event);
    if (reader->fault) break;
    reader->consumed += FG_STREAM_RECORD_HEAD + size;
    if (wanted) return FG_STREAM_EVENT;
  }
  if (!reader->fault) return FG_STREAM_STARVED;
  fg_fail(error, FG_INVALID, "it is damaged at byte %.0f: %s",
          (double)(reader->dropped + reader->consumed), reader->fault);
  return FG_STREAM_BROKEN;
}
