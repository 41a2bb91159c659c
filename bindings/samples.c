#include "samples.h"

#include <math.h>

static const char CLASS[] = "samples";

fg_samples *fgl_to_samples(lua_State *L, int index) {
  return fgl_object(L, index, CLASS, "the samples");
}

void fgl_push_paths(lua_State *L, const fg_paths *tree, size_t first) {
  lua_newtable(L);
  for (size_t i = first; i < tree->nodes.count; i++) {
    lua_createtable(L, 0, 2);
    fgl_set_string(L, "name", tree->nodes.items[i].name);
    if (i != FG_ROOT_PATH) fgl_set_integer(L, "parent", tree->nodes.items[i].parent + 1);
    lua_rawseti(L, -2, (lua_Integer)(i - first) + 1);
  }
}

static int new_samples(lua_State *L) {
  fgl_new_object(L, CLASS, sizeof(fg_samples), 0);
  return 1;
}

static int collect(lua_State *L) {
  fg_samples_free(fgl_to_samples(L, 1));
  return 0;
}

// From milliseconds; NAN for nil.
static double nanoseconds_at(lua_State *L, int index) {
  return round(luaL_optnumber(L, index, NAN) * 1e6);
}

// add(index, began, gpu, cpu, frame_time, wait_api): a frame with no sections, which another tool
// timed. Times are in milliseconds, and not negative. Without `cpu`, that is stored as 0.
static int add(lua_State *L) {
  fg_samples *self = fgl_to_samples(L, 1);
  double cpu = nanoseconds_at(L, 5), wait = nanoseconds_at(L, 7);
  uint64_t cpu_end = isnan(cpu) ? 0 : (uint64_t)cpu;
  fg_boundary boundaries[] = {{0}, {nanoseconds_at(L, 4), cpu_end, cpu_end}};
  fg_span span = {.path = FG_ROOT_PATH, .end = 1};
  span.counters[FG_COUNTER_WAIT_API] = isnan(wait) ? FG_UNKNOWN : (uint64_t)wait;
  fg_record record = {.index = (uint32_t)luaL_checkinteger(L, 2),
                      .began = (uint64_t)fmin(nanoseconds_at(L, 3), 0x1p62),
                      .spans = {.items = &span, .count = 1},
                      .boundaries = {.items = boundaries, .count = 2}};
  for (int i = 0; i < FG_GAUGE_COUNT; i++)
    record.gauges[i] = NAN;
  record.gauges[FG_GAUGE_FRAME_TIME] = nanoseconds_at(L, 6);
  if (!fg_samples_add(self, &record)) fgl_out_of_memory(L);
  return 0;
}

static int count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)fgl_to_samples(L, 1)->frames.count);
  return 1;
}

static const fg_section_samples *section_of(lua_State *L) {
  static const fg_section_samples never_ran;
  const fg_samples *self = fgl_to_samples(L, 1);
  size_t path = (size_t)luaL_checkinteger(L, 2) - 1;
  return path < self->sections.count ? &self->sections.items[path] : &never_ran;
}

// frames(path): the positions, from 1, of the frames in which the section ran.
static int frames(lua_State *L) {
  const fg_section_samples *section = section_of(L);
  lua_createtable(L, (int)section->rows, 0);
  for (size_t row = 0; row < section->rows; row++) {
    lua_pushinteger(L, (lua_Integer)fg_section_frame(section, row) + 1);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

// column(path, metric, divisor): a value for each of those frames, or nil if any is missing.
// Without a divisor the values are integers.
static int column(lua_State *L) {
  const fg_section_samples *section = section_of(L);
  int metric = luaL_checkoption(L, 3, NULL, fg_metric_names);
  bool whole = lua_isnoneornil(L, 4);
  double divisor = luaL_optnumber(L, 4, 1);
  lua_createtable(L, (int)section->rows, 0);
  for (size_t row = 0; row < section->rows; row++) {
    double value = fg_section_value(section, metric, row);
    if (isnan(value)) return 0;
    if (whole)
      lua_pushinteger(L, (lua_Integer)value);
    else
      lua_pushnumber(L, value / divisor);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

// indices(): each stored frame's own index.
static int indices(lua_State *L) {
  const fg_samples *self = fgl_to_samples(L, 1);
  lua_createtable(L, (int)self->frames.count, 0);
  for (size_t i = 0; i < self->frames.count; i++) {
    lua_pushinteger(L, self->frames.items[i].index);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// timeline(position): one frame's spans in the order entered, its index, and when it began.
static int timeline(lua_State *L) {
  const fg_samples *self = fgl_to_samples(L, 1);
  size_t position = (size_t)luaL_checkinteger(L, 2) - 1;
  luaL_argcheck(L, position < self->frames.count, 2, "no such frame");
  const fg_stored_frame *frame = &self->frames.items[position];
  lua_createtable(L, (int)frame->span_count, 0);
  for (size_t i = 0; i < frame->span_count; i++) {
    fg_timeline_span span = fg_samples_span(self, frame, i);
    lua_createtable(L, 0, 6);
    fgl_set_integer(L, "path", span.path + 1);
    if (i > 0) fgl_set_integer(L, "parent", span.parent + 1);
    fgl_set_milliseconds(L, "gpu_start", span.begin.gpu);
    fgl_set_milliseconds(L, "gpu_end", span.end.gpu);
    fgl_set_milliseconds(L, "cpu_start", (double)span.begin.cpu);
    fgl_set_milliseconds(L, "cpu_end", (double)span.end.cpu);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_pushinteger(L, frame->index);
  lua_pushnumber(L, (double)(int64_t)(frame->began - self->frames.items[0].began) / 1e6);
  return 3;
}

static int dropped(lua_State *L) {
  static const char *const reasons[] = {
      [FG_DROP_DISJOINT] = "disjoint",     [FG_DROP_BACKWARDS] = "backwards",
      [FG_DROP_TOO_LONG] = "too_long",     [FG_DROP_WRAPPED] = "wrapped",
      [FG_DROP_INCOMPLETE] = "incomplete", [FG_DROP_UNDELIVERED] = "undelivered"};
  const fg_samples *self = fgl_to_samples(L, 1);
  lua_createtable(L, (int)self->dropped.count, 0);
  for (size_t i = 0; i < self->dropped.count; i++) {
    lua_createtable(L, 0, 2);
    fgl_set_integer(L, "index", self->dropped.items[i].index);
    fgl_set_string(L, "reason", reasons[self->dropped.items[i].reason]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int fgl_open_samples(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add", add},         {"count", count},   {"frames", frames},
      {"indices", indices}, {"column", column}, {"timeline", timeline},
      {"dropped", dropped}, {"__gc", collect},  {NULL, NULL}};
  static const luaL_Reg functions[] = {{"new", new_samples}, {NULL, NULL}};
  fgl_define_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
