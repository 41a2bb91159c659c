// gfx.buffer, gfx.texture, gfx.mesh and gfx.target.
#include <limits.h>

#include "data.h"
#include "gfx.h"

const char *const fgl_primitive_names[] = {"triangles", "triangle_strip", "lines", "line_strip",
                                           "points",    "patches",        NULL};

int fgl_buffer(lua_State *L) {
  static const char *const keys[] = {"size", "data", "label", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.buffer");
  fgl_options options = fgl_read_options(L, 1, "gfx.buffer", keys);
  fg_buffer_desc desc = {.label = fgl_option_label(&options)};
  desc.data = fgl_option_string(&options, "data", &desc.size);
  if (!desc.data && !fgl_has_option(&options, "size")) fgl_fail(L, "gfx.buffer: give size or data");
  size_t size =
      (size_t)fgl_option_integer(&options, "size", (lua_Integer)desc.size, 1, LUA_MAXINTEGER);
  if (desc.data && size != desc.size)
    fgl_fail(L, "gfx.buffer: size is %zu, but the data has %zu bytes", size, desc.size);
  desc.size = size;
  fgl_resource *buffer = fgl_new_resource(L, FG_BUFFER);
  buffer->handle = fg_buffer_create(gfx, &desc);
  fgl_check(L, gfx, buffer->handle);
  return 1;
}

static void read_extent(const fgl_options *options, fg_texture_desc *desc) {
  int size[3] = {0};
  fgl_require_option(options, "size");
  bool volume = fgl_option_integers(options, "size", size, 2, 3) == 3;
  bool cube = fgl_option_boolean(options, "cube", false);
  bool array = fgl_has_option(options, "layers");
  if (volume + cube + array > 1)
    fgl_fail(options->L, "gfx.texture: give only one of layers, cube and a third size");
  if (volume && size[2] < 1) fgl_fail(options->L, "gfx.texture: a depth of %d is empty", size[2]);
  desc->kind = FG_TEXTURE_2D;
  if (volume) desc->kind = FG_TEXTURE_3D;
  if (cube) desc->kind = FG_TEXTURE_CUBE;
  if (array) desc->kind = FG_TEXTURE_ARRAY;
  desc->width = size[0];
  desc->height = size[1];
  desc->layers = (int)fgl_option_integer(options, "layers", size[2], 1, INT_MAX);
}

// `mipmaps` is a boolean, or a number of levels.
static int read_levels(const fgl_options *options) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "mipmaps")) return 1;
  if (lua_isboolean(L, -1)) return lua_toboolean(L, -1) ? FG_ALL_LEVELS : 1;
  return (int)fgl_to_integer(L, -1, options->call, "mipmaps", 1, 32);
}

// "bc6" is short for "bc6h", the only format with that number.
static fg_format read_format(const fgl_options *options) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "format")) return FG_RGBA8;
  if (lua_type(L, -1) == LUA_TSTRING && strcmp(lua_tostring(L, -1), "bc6") == 0) return FG_BC6H;
  return fgl_to_enum(L, -1, options->call, "format", fg_format_names);
}

int fgl_texture(lua_State *L) {
  static const char *const keys[] = {"size",   "layers", "cube",  "format", "data", "mipmaps",
                                     "filter", "wrap",   "label", "image",  NULL};
  static const char *const filters[] = {"linear", "nearest", NULL};
  static const char *const wraps[] = {"clamp", "repeat", "mirror", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.texture");
  fgl_options options = fgl_read_options(L, 1, "gfx.texture", keys);
  if (fgl_has_option(&options, "image")) {
    lua_settop(L, 1);
    fgl_call(L, "framegate.scene.assets.image", "texture", 1, 1);
    return 1;
  }
  fg_texture_desc desc = {
      .label = fgl_option_label(&options),
      .format = read_format(&options),
      .filter = fgl_option_enum(&options, "filter", filters, FG_FILTER_LINEAR),
      .wrap = fgl_option_enum(&options, "wrap", wraps, FG_WRAP_CLAMP),
  };
  read_extent(&options, &desc);
  desc.data = fgl_option_string(&options, "data", &desc.size);
  desc.levels = read_levels(&options);
  fgl_resource *texture = fgl_new_resource(L, FG_TEXTURE);
  texture->handle = fg_texture_create(gfx, &desc);
  fgl_check(L, gfx, texture->handle);
  return 1;
}

// Reads the attribute on top of the stack, and replaces it with whatever must stay alive.
static void read_attribute(lua_State *L, fg_attribute_desc *desc) {
  static const char *const keys[] = {"data",   "buffer",     "components",   "type", "offset",
                                     "stride", "normalized", "per_instance", NULL};
  int index = lua_gettop(L);
  const char *call = lua_pushfstring(L, "gfx.mesh: attribute \"%s\"", desc->name);
  fgl_options options = fgl_read_options(L, index, call, keys);
  fgl_require_option(&options, "components");
  desc->components = (int)fgl_option_integer(&options, "components", 0, 1, 16);
  desc->type = fgl_option_enum(&options, "type", fg_scalar_names, FG_F32);
  desc->offset = (size_t)fgl_option_integer(&options, "offset", 0, 0, INT_MAX);
  desc->stride = (size_t)fgl_option_integer(&options, "stride", 0, 0, INT_MAX);
  desc->normalized = fgl_option_boolean(&options, "normalized", false);
  desc->per_instance = fgl_option_boolean(&options, "per_instance", false);
  desc->buffer = fgl_option_resource(&options, "buffer", FG_BUFFER);
  bool has_data = fgl_push_option(&options, "data");
  bool has_buffer = desc->buffer != 0;
  if (has_data == has_buffer) fgl_fail(L, "%s: give either data or buffer", call);
  if (has_data) {
    desc->data = fgl_to_data(L, call, "data", desc->type, &desc->size);
    lua_replace(L, index);
  }
  lua_settop(L, index);
}

static void read_attributes(const fgl_options *options, fg_mesh_desc *desc) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "attributes")) return;
  int table = lua_gettop(L);
  if (!lua_istable(L, table)) fgl_bad_value(L, table, options->call, "attributes", "a table");
  luaL_checkstack(L, FG_MAX_ATTRIBUTES + LUA_MINSTACK, NULL);
  for (lua_pushnil(L); lua_next(L, table); lua_insert(L, -2)) {
    if (lua_type(L, -2) != LUA_TSTRING)
      fgl_bad_value(L, -2, options->call, "an attribute's name", "a string");
    if (desc->attribute_count == FG_MAX_ATTRIBUTES)
      fgl_fail(L, "gfx.mesh: more than the limit of %d attributes", FG_MAX_ATTRIBUTES);
    fg_attribute_desc *attribute = &desc->attributes[desc->attribute_count++];
    attribute->name = lua_tostring(L, -2);
    read_attribute(L, attribute);
  }
}

static void read_indices(const fgl_options *options, fg_mesh_desc *desc) {
  if (!fgl_push_option(options, "indices")) return;
  size_t size;
  const char *bytes = fgl_to_data(options->L, options->call, "indices", FG_U32, &size);
  if (!size || size % sizeof(uint32_t))
    fgl_fail(options->L, "gfx.mesh: indices must be one or more u32, not %zu bytes", size);
  desc->indices = memcpy(lua_newuserdatauv(options->L, size, 0), bytes, size); // aligned
  desc->index_count = size / sizeof(uint32_t);
}

int fgl_mesh(lua_State *L) {
  static const char *const keys[] = {"attributes", "indices", "primitive", "shape",
                                     "segments",   "label",   NULL};
  static const char *const shapes[] = {"cube", "sphere", "plane", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.mesh");
  fgl_options options = fgl_read_options(L, 1, "gfx.mesh", keys);
  fg_mesh_desc desc = {
      .label = fgl_option_label(&options),
      .primitive = fgl_option_enum(&options, "primitive", fgl_primitive_names, FG_TRIANGLES)};
  int shape = fgl_option_enum(&options, "shape", shapes, -1);
  int segments = (int)fgl_option_integer(&options, "segments", 0, 1, INT_MAX);
  read_attributes(&options, &desc);
  read_indices(&options, &desc);
  bool has_geometry = desc.attribute_count || desc.indices || desc.primitive;
  if ((shape >= 0 && has_geometry) || (shape < 0 && segments))
    fgl_fail(L, "gfx.mesh: give either shape and segments, or attributes, indices and primitive");
  fgl_resource *mesh = fgl_new_resource(L, FG_MESH);
  mesh->handle = shape >= 0 ? fg_mesh_create_shape(gfx, shape, segments, desc.label)
                            : fg_mesh_create(gfx, &desc);
  fgl_check(L, gfx, mesh->handle);
  return 1;
}

// Pops a texture, or a table that picks a level and a layer of one.
static fg_attachment pop_attachment(lua_State *L, const char *key) {
  static const char *const keys[] = {"texture", "level", "layer", "face", NULL};
  fg_attachment attachment = {0};
  if (lua_istable(L, -1)) {
    fgl_options options = fgl_read_options(L, -1, "gfx.target", keys);
    fgl_require_option(&options, "texture");
    int layer = fgl_option_layer(&options);
    attachment = (fg_attachment){fgl_option_resource(&options, "texture", FG_TEXTURE),
                                 (int)fgl_option_integer(&options, "level", 0, 0, INT_MAX),
                                 layer < 0 ? 0 : layer};
  } else {
    attachment.texture = fgl_to_resource(L, -1, "gfx.target", key, FG_TEXTURE);
  }
  lua_pop(L, 1);
  return attachment;
}

int fgl_target(lua_State *L) {
  static const char *const keys[] = {"color", "depth", "samples", "label", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.target");
  fgl_options options = fgl_read_options(L, 1, "gfx.target", keys);
  fg_target_desc desc = {.label = fgl_option_label(&options),
                         .samples = (int)fgl_option_integer(&options, "samples", 1, 1, INT_MAX)};
  if (fgl_push_option(&options, "color")) {
    lua_Unsigned listed = lua_istable(L, -1) ? lua_rawlen(L, -1) : 0;
    if (listed > FG_MAX_COLOR_ATTACHMENTS)
      fgl_fail(L, "gfx.target: more than the limit of %d colour textures",
               FG_MAX_COLOR_ATTACHMENTS);
    if (!listed) desc.colors[desc.color_count++] = pop_attachment(L, "color");
    for (; (lua_Unsigned)desc.color_count < listed; desc.color_count++) {
      lua_rawgeti(L, -1, desc.color_count + 1);
      desc.colors[desc.color_count] = pop_attachment(L, "color");
    }
  }
  if (fgl_push_option(&options, "depth")) desc.depth = pop_attachment(L, "depth");
  fgl_resource *target = fgl_new_resource(L, FG_TARGET);
  target->handle = fg_target_create(gfx, &desc);
  fgl_check(L, gfx, target->handle);
  return 1;
}
