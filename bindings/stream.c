// Frame streams as Lua reads them: a tree of sections, and any number of readers that add to it.
#include "profiler/stream_reader.h"
#include "samples.h"

static const char TREE[] = "stream tree", READER[] = "stream reader";

typedef struct reader {
  fg_stream_reader *stream;
  fg_record *frame; // of the last event, if that was one
} reader;

static int new_tree(lua_State *L) {
  if (!fg_paths_init(fgl_new_object(L, TREE, sizeof(fg_paths), 0))) fgl_out_of_memory(L);
  return 1;
}

static int collect_tree(lua_State *L) {
  fg_paths_free(fgl_object(L, 1, TREE, "self"));
  return 0;
}

// paths(first): an array of { name, parent } by path number, from that number on.
static int paths(lua_State *L) {
  const fg_paths *tree = fgl_object(L, 1, TREE, "self");
  fgl_push_paths(L, tree, (size_t)luaL_optinteger(L, 2, 1) - 1);
  return 1;
}

static int new_reader(lua_State *L) {
  fg_paths *tree = fgl_object(L, 1, TREE, "self");
  reader *self = fgl_new_object(L, READER, sizeof *self, 1);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  self->stream = fg_stream_reader_create(tree);
  if (!self->stream) fgl_out_of_memory(L);
  return 1;
}

static reader *self_of(lua_State *L) {
  return fgl_object(L, 1, READER, "self");
}

static int collect_reader(lua_State *L) {
  fg_stream_reader_destroy(self_of(L)->stream);
  return 0;
}

static int feed(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 2, &size);
  if (!fg_stream_feed(self_of(L)->stream, bytes, size)) fgl_out_of_memory(L);
  return 0;
}

static void add_names(lua_State *L, uint32_t bits, int first_metric) {
  for (; bits; bits &= bits - 1)
    fgl_set_boolean(L, fg_metric_names[first_metric + __builtin_ctz(bits)], true);
}

static void set_source(lua_State *L, const fg_stream_source *about) {
  static const char *const modes[] = {"none", "async", "serial"};
  fgl_set_string(L, "api", about->api);
  fgl_set_string(L, "renderer", about->renderer);
  fgl_set_string(L, "vendor", about->vendor);
  fgl_set_string(L, "version", about->version);
  fgl_set_string(L, "mode", modes[about->mode]);
  fgl_set_boolean(L, "takes_turns", about->flags & FG_SOURCE_TAKES_TURNS);
  fgl_set_boolean(L, "preloaded", about->flags & FG_SOURCE_PRELOADED);
  fgl_set_boolean(L, "timer_checked", about->flags & FG_SOURCE_TIMER_CHECKED);
  fgl_set_boolean(L, "overlaps", about->flags & FG_SOURCE_OVERLAPS);
  fgl_set_milliseconds(L, "timer_error_ms", about->timer_error);
  fgl_set_integer(L, "width", about->width);
  fgl_set_integer(L, "height", about->height);
  lua_newtable(L);
  add_names(L, about->counters, FG_METRIC_COUNTERS);
  add_names(L, about->gauges, FG_METRIC_GAUGES);
  lua_setfield(L, -2, "columns");
}

static void set_memory(lua_State *L, const fg_stream_event *event) {
  fgl_set_number(L, "time", (double)event->time / 1e9);
  for (size_t i = 0; i < event->count; i++) {
    const fg_stream_memory *figure = &event->memory[i];
    lua_createtable(L, 0, 4);
    fgl_set_string(L, "adapter", figure->adapter);
    fgl_set_string(L, "segment", figure->segment);
    fgl_set_integer(L, "usage", (lua_Integer)figure->usage);
    if (figure->budget != FG_UNKNOWN) fgl_set_integer(L, "budget", (lua_Integer)figure->budget);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void set_calls(lua_State *L, const fg_stream_event *event) {
  fgl_set_integer(L, "index", event->index);
  for (size_t i = 0; i < event->count; i++) {
    lua_createtable(L, 0, 3);
    fgl_set_string(L, "name", event->calls[i].name);
    fgl_set_milliseconds(L, "ms", (double)event->calls[i].nanoseconds);
    fgl_set_integer(L, "count", (lua_Integer)event->calls[i].count);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void set_picture(lua_State *L, const fg_stream_event *event) {
  const fg_stream_picture *picture = &event->picture;
  fgl_set_integer(L, "index", event->index);
  fgl_set_string(L, "name", picture->name);
  fgl_set_string(L, "text", picture->problem);
  if (!picture->rgb) return;
  fgl_set_integer(L, "width", picture->width);
  fgl_set_integer(L, "height", picture->height);
  fgl_set_bytes(L, "rgb", picture->rgb, (size_t)3 * picture->width * picture->height);
}

static void set_account(lua_State *L, const fg_stream_event *event) {
  const fg_stream_account *account = &event->account;
  fgl_set_integer(L, "index", event->index);
  fgl_set_integer(L, "number", account->number + 1);
  if (account->number > 0) fgl_set_integer(L, "parent", account->parent + 1);
  fgl_set_string(L, "name", account->name);
  fgl_set_integer(L, "bytes", (lua_Integer)account->bytes);
  fgl_set_integer(L, "peak", (lua_Integer)account->peak);
  fgl_set_integer(L, "resources", (lua_Integer)account->resources);
}

// next(): an event; nothing if more bytes are needed; or nil and what is wrong with the stream.
static int next(lua_State *L) {
  static const char *const kinds[] = {[FG_STREAM_DESCRIPTION] = "description",
                                      [FG_STREAM_ACCOUNT] = "account",
                                      [FG_STREAM_SOURCE] = "source",
                                      [FG_STREAM_FRAME] = "frame",
                                      [FG_STREAM_MEMORY] = "memory",
                                      [FG_STREAM_WARNING] = "warning",
                                      [FG_STREAM_CALLS] = "calls",
                                      [FG_STREAM_UNAVAILABLE] = "unavailable",
                                      [FG_STREAM_HINT] = "hint",
                                      [FG_STREAM_LOST] = "lost",
                                      [FG_STREAM_END] = "finish",
                                      [FG_STREAM_DEVICE] = "device",
                                      [FG_STREAM_QUESTION] = "question",
                                      [FG_STREAM_STOPPED] = "stopped",
                                      [FG_STREAM_PICTURE] = "picture",
                                      [FG_STREAM_DRAW] = "draw",
                                      [FG_STREAM_SHADER] = "shader",
                                      [FG_STREAM_EXPERIMENT] = "experiment",
                                      [FG_STREAM_PIPELINE] = "pipeline",
                                      [FG_STREAM_API_ERROR] = "api_error"};
  reader *self = self_of(L);
  fg_stream_event event;
  fg_error error;
  self->frame = NULL;
  fg_stream_result result = fg_stream_next(self->stream, &event, &error);
  if (result == FG_STREAM_STARVED) return 0;
  if (result == FG_STREAM_BROKEN) return fgl_push_failure(L, error.message);
  self->frame = event.record;
  lua_createtable(L, 0, 5);
  fgl_set_string(L, "kind", kinds[event.type]);
  fgl_set_integer(L, "source", event.source);
  if (event.text) fgl_set_string(L, "text", event.text);
  if (event.metric) fgl_set_string(L, "metric", event.metric);
  if (event.type == FG_STREAM_SOURCE) set_source(L, &event.about);
  if (event.type == FG_STREAM_QUESTION) {
    fgl_set_string(L, "renderer", event.about.renderer);
    fgl_set_string(L, "version", event.about.version);
  }
  if (event.type == FG_STREAM_MEMORY) set_memory(L, &event);
  if (event.type == FG_STREAM_API_ERROR) fgl_set_integer(L, "index", event.index);
  if (event.type == FG_STREAM_CALLS) set_calls(L, &event);
  if (event.type == FG_STREAM_STOPPED) fgl_set_integer(L, "index", event.index);
  if (event.type == FG_STREAM_PICTURE) set_picture(L, &event);
  if (event.type == FG_STREAM_ACCOUNT) set_account(L, &event);
  if (event.fields) {
    fgl_set_integer(L, "index", event.index);
    fgl_set_bytes(L, "text", event.fields, event.count);
  }
  fgl_set_bytes(L, "uuid", event.uuid, FG_STREAM_UUID_SIZE);
  if (event.record) {
    fgl_set_integer(L, "index", event.record->index);
    fgl_set_number(L, "time", (double)event.record->began / 1e9);
    fgl_set_boolean(L, "dropped", event.record->dropped);
  }
  return 1;
}

static fg_record *frame_of(lua_State *L) {
  fg_record *frame = self_of(L)->frame;
  luaL_argcheck(L, frame, 1, "the last event was no frame");
  return frame;
}

// store(samples, index): adds the frame of the last event, under that index.
static int store(lua_State *L) {
  fg_record *frame = frame_of(L);
  frame->index = (uint32_t)luaL_checkinteger(L, 3);
  if (!fg_samples_add(fgl_to_samples(L, 2), frame)) fgl_out_of_memory(L);
  return 0;
}

// shape(): that frame's entries, each packed as "I4I4I4": its path number, its parent's place among
// the entries, and its description's number or 0.
static int shape(lua_State *L) {
  const fg_record *frame = frame_of(L);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (size_t i = 0; i < frame->spans.count; i++) {
    const fg_span *span = &frame->spans.items[i];
    uint32_t entry[] = {span->path + 1, span->parent + 1, span->description};
    luaL_addlstring(&buffer, (const char *)entry, sizeof entry);
  }
  luaL_pushresult(&buffer);
  return 1;
}

// rename(paths): gives each of that frame's entries another path number.
static int rename_entries(lua_State *L) {
  fg_record *frame = frame_of(L);
  for (size_t i = 1; i < frame->spans.count; i++) {
    lua_geti(L, 2, (lua_Integer)i + 1);
    lua_Integer path = lua_tointeger(L, -1);
    luaL_argcheck(L, path > 1 && path < UINT32_MAX, 2, "an entry has no path");
    frame->spans.items[i].path = (uint32_t)path - 1;
    lua_pop(L, 1);
  }
  return 0;
}

static int unread(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)fg_stream_unread(self_of(L)->stream));
  return 1;
}

int fgl_open_stream(lua_State *L) {
  static const luaL_Reg tree_methods[] = {
      {"paths", paths}, {"reader", new_reader}, {"__gc", collect_tree}, {NULL, NULL}};
  static const luaL_Reg reader_methods[] = {{"feed", feed},
                                            {"next", next},
                                            {"store", store},
                                            {"shape", shape},
                                            {"rename", rename_entries},
                                            {"unread", unread},
                                            {"__gc", collect_reader},
                                            {NULL, NULL}};
  static const luaL_Reg functions[] = {{"tree", new_tree}, {NULL, NULL}};
  fgl_define_class(L, TREE, tree_methods);
  fgl_define_class(L, READER, reader_methods);
  luaL_newlib(L, functions);
  fgl_set_string(L, "MAGIC", FG_STREAM_MAGIC);
  return 1;
}
