// fg.canvas: the 2D renderer.
#include "render/canvas.h"

#include <math.h>

#include "resource.h"

static const char CANVAS[] = "canvas", CLIP[] = "canvas clip";

// Far beyond any target, and small enough that sums and squares stay finite as floats.
static const double FARTHEST = 1e9;

typedef struct canvas_object {
  fg_canvas *canvas;
  uint64_t owner;
} canvas_object;

// To be closed, so that an error cannot leave the canvas clipped.
typedef struct clip_scope {
  const canvas_object *object;
  fg_clip outer;
} clip_scope;

// One call of a method.
typedef struct method {
  lua_State *L;
  const char *call;
  fg_gfx *gfx;
  fg_canvas *canvas;
} method;

// Its address is the registry's key for the canvas that was drawn on last.
static const char LAST_USED = 0;

static method begin(lua_State *L, const char *call) {
  const canvas_object *object = luaL_testudata(L, 1, CANVAS);
  if (!object || !object->canvas) fgl_fail(L, "%s must be called on a canvas, with a colon", call);
  fg_gfx *gfx = fgl_owner(L, object->owner, "canvas");
  // gfx points to the canvas whose batch is pending, so the collector must not have that one.
  lua_rawgetp(L, LUA_REGISTRYINDEX, &LAST_USED);
  if (!lua_rawequal(L, 1, -1)) {
    fgl_check(L, gfx, fg_flush_deferred(gfx));
    lua_pushvalue(L, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &LAST_USED);
  }
  lua_pop(L, 1);
  return (method){L, call, gfx, object->canvas};
}

static float to_position(const method *method, int index, const char *name) {
  double value = fgl_to_number(method->L, index, method->call, name);
  if (fabs(value) > FARTHEST)
    fgl_bad_value(method->L, index, method->call, name, "a number from -1e9 to 1e9");
  return (float)value;
}

static float to_length(const method *method, int index, const char *name) {
  double value = fgl_to_number(method->L, index, method->call, name);
  if (value < 0 || value > FARTHEST)
    fgl_bad_value(method->L, index, method->call, name, "a number from 0 to 1e9");
  return (float)value;
}

static fg_box to_box(const method *method, int first) {
  fg_box box;
  box.x = to_position(method, first, "x");
  box.y = to_position(method, first + 1, "y");
  box.width = to_length(method, first + 2, "width");
  box.height = to_length(method, first + 3, "height");
  return box;
}

static const char *to_text(const method *method, int index, size_t *length) {
  if (!lua_isstring(method->L, index))
    fgl_bad_value(method->L, index, method->call, "text", "a string");
  return lua_tolstring(method->L, index, length);
}

static float option_length(const method *method, const fgl_options *options, const char *key,
                           float fallback) {
  if (!fgl_push_option(options, key)) return fallback;
  float value = to_length(method, lua_gettop(method->L), key);
  lua_pop(method->L, 1);
  return value;
}

static fg_color option_color(const fgl_options *options) {
  float values[4] = {1, 1, 1, 1};
  fgl_option_floats(options, "color", values, 3, 4);
  uint8_t bytes[4];
  for (int i = 0; i < 4; i++) {
    if (values[i] < 0 || values[i] > 1)
      fgl_fail(options->L, "%s: color must have numbers from 0 to 1, not %g", options->call,
               values[i]);
    bytes[i] = (uint8_t)lrintf(values[i] * UINT8_MAX);
  }
  return (fg_color){bytes[0], bytes[1], bytes[2], bytes[3]};
}

static fg_text_style to_text_style(const method *method, int index) {
  static const char *const keys[] = {"size", "color", "align", "bold", NULL};
  static const char *const alignments[] = {"left", "center", "right", NULL};
  fgl_options options = fgl_read_options(method->L, index, method->call, keys);
  double size = fgl_option_number(&options, "size", 16);
  if (size < 1 || size > FG_MAX_TEXT_SIZE)
    fgl_fail(method->L, "%s: size must be a number from 1 to %d, not %g", method->call,
             FG_MAX_TEXT_SIZE, size);
  fg_text_style style = {.size = (float)size, .color = option_color(&options)};
  style.align = (fg_align)fgl_option_enum(&options, "align", alignments, FG_ALIGN_LEFT);
  style.font = fgl_option_boolean(&options, "bold", false) ? FG_FONT_BOLD : FG_FONT_REGULAR;
  return style;
}

static int canvas_rect(lua_State *L) {
  static const char *const keys[] = {"color", "radius", NULL};
  method method = begin(L, "canvas:rect");
  fg_box box = to_box(&method, 2);
  fgl_options options = fgl_read_options(L, 6, method.call, keys);
  float radius = option_length(&method, &options, "radius", 0);
  fgl_check(L, method.gfx, fg_canvas_rect(method.canvas, box, radius, option_color(&options)));
  return 0;
}

static int canvas_line(lua_State *L) {
  static const char *const keys[] = {"color", "width", NULL};
  static const char *const names[] = {"x1", "y1", "x2", "y2"};
  method method = begin(L, "canvas:line");
  float ends[4];
  for (int i = 0; i < 4; i++)
    ends[i] = to_position(&method, 2 + i, names[i]);
  fgl_options options = fgl_read_options(L, 6, method.call, keys);
  float width = option_length(&method, &options, "width", 1);
  fgl_check(L, method.gfx, fg_canvas_line(method.canvas, ends, width, option_color(&options)));
  return 0;
}

static int canvas_image(lua_State *L) {
  static const char *const keys[] = {"color", "radius", "source", NULL};
  method method = begin(L, "canvas:image");
  fg_handle texture = fgl_to_resource(L, 2, method.call, "image", FG_TEXTURE);
  fg_box box = to_box(&method, 3);
  fgl_options options = fgl_read_options(L, 7, method.call, keys);
  fg_image_style style = {.tint = option_color(&options)};
  style.radius = option_length(&method, &options, "radius", 0);
  float source[4];
  if (fgl_option_floats(&options, "source", source, 4, 4)) {
    if (source[2] <= 0 || source[3] <= 0)
      fgl_fail(L, "%s: source must have a width and a height above 0", method.call);
    style.source = (fg_box){source[0], source[1], source[2], source[3]};
  }
  fgl_check(L, method.gfx, fg_canvas_image(method.canvas, texture, box, &style));
  return 0;
}

static int canvas_text(lua_State *L) {
  method method = begin(L, "canvas:text");
  size_t length;
  const char *text = to_text(&method, 2, &length);
  float x = to_position(&method, 3, "x");
  float y = to_position(&method, 4, "y");
  fg_text_style style = to_text_style(&method, 5);
  fgl_check(L, method.gfx, fg_canvas_text(method.canvas, text, length, x, y, &style));
  return 0;
}

static int canvas_measure(lua_State *L) {
  method method = begin(L, "canvas:measure");
  size_t length;
  const char *text = to_text(&method, 2, &length);
  fg_text_style style = to_text_style(&method, 3);
  fg_box box = fg_canvas_measure(method.canvas, text, length, &style);
  lua_pushnumber(L, box.width);
  lua_pushnumber(L, box.height);
  return 2;
}

static int close_clip(lua_State *L) {
  const clip_scope *scope = fgl_object(L, 1, CLIP, "self");
  if (scope->object->canvas) fg_canvas_restore_clip(scope->object->canvas, scope->outer);
  return 0;
}

static int canvas_clip(lua_State *L) {
  method method = begin(L, "canvas:clip");
  fg_box box = to_box(&method, 2);
  if (!lua_isfunction(L, 6)) fgl_bad_value(L, 6, method.call, "the body", "a function");
  clip_scope *scope = fgl_new_object(L, CLIP, sizeof *scope, 0);
  *scope = (clip_scope){lua_touserdata(L, 1), fg_canvas_narrow_clip(method.canvas, box)};
  return fgl_call_inside(L, 6);
}

static int canvas_collect(lua_State *L) {
  canvas_object *object = fgl_object(L, 1, CANVAS, "self");
  fg_canvas_destroy(object->canvas);
  object->canvas = NULL;
  return 0;
}

static int canvas_new(lua_State *L) {
  static const char *const keys[] = {"batch", NULL};
  fg_gfx *gfx = fgl_gfx(L, "fg.canvas");
  if (fg_gfx_in_frame(gfx)) fgl_fail(L, "fg.canvas: make a canvas in setup, not inside a frame");
  fgl_options options = fgl_read_options(L, 1, "fg.canvas", keys);
  bool batch = fgl_option_boolean(&options, "batch", true);
  canvas_object *object = fgl_new_object(L, CANVAS, sizeof *object, 0);
  object->owner = fgl_host(L)->gfx_id;
  object->canvas = fg_canvas_create(gfx, batch);
  fgl_check(L, gfx, object->canvas != NULL);
  return 1;
}

int fgl_open_canvas(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"rect", canvas_rect},       {"line", canvas_line},
      {"image", canvas_image},     {"text", canvas_text},
      {"measure", canvas_measure}, {"clip", canvas_clip},
      {"__gc", canvas_collect},    {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"new", canvas_new}, {NULL, NULL}};
  fgl_define_class(L, CANVAS, methods);
  fgl_define_class(L, CLIP, (const luaL_Reg[]){{"__close", close_clip}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
