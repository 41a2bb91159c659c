// fg.world: materials, objects and lights. Each is read into a copy, so a bad option changes
// nothing.
#include "resource.h"
#include "world.h"

static const char material_class[] = "material";
static const char object_class[] = "world object";
static const char light_class[] = "light";

// Its user value is its world, which it keeps alive.
typedef struct item {
  fg_world *world;
  fg_handle handle;
} item;

// Pushes an empty item of the world at 1, above the options at 2.
static item *new_item(lua_State *L, const char *class_name, const char *call) {
  fg_world *world = fgl_to_world(L, 1, call);
  lua_settop(L, 2);
  item *self = fgl_new_object(L, class_name, sizeof *self, 1);
  self->world = world;
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 1);
  return self;
}

static item *to_self(lua_State *L, const char *class_name, const char *call) {
  item *self = fgl_world_self(L, 1, class_name, call);
  lua_getiuservalue(L, 1, 1);
  fgl_to_world(L, -1, call);
  lua_pop(L, 1);
  if (!self->handle) fgl_fail(L, "%s: the %s was removed", call, class_name);
  return self;
}

static void read_place(const fgl_options *options, const char *key, float values[3]) {
  fgl_world_vector(options, key, values, -FGL_WORLD_LARGEST, FGL_WORLD_LARGEST);
}

static void put_material(lua_State *L, const char *call, item *self, fg_material material) {
  static const char *const keys[] = {"color",
                                     "roughness",
                                     "metallic",
                                     "emissive",
                                     "texture",
                                     "normal_texture",
                                     "metallic_roughness_texture",
                                     "emissive_texture",
                                     "alpha_cutoff",
                                     "vertex_colors",
                                     "double_sided",
                                     NULL};
  static const char *const maps[FG_MAP_COUNT] = {"texture", "normal_texture",
                                                 "metallic_roughness_texture", "emissive_texture"};
  fgl_options options = fgl_read_options(L, 2, call, keys);
  fgl_world_vector(&options, "color", material.color, 0, 1);
  fgl_world_vector(&options, "emissive", material.emissive, 0, FGL_WORLD_BRIGHTEST);
  fgl_world_number(&options, "roughness", &material.roughness, 0, 1);
  fgl_world_number(&options, "metallic", &material.metallic, 0, 1);
  fgl_world_boolean(&options, "double_sided", &material.double_sided);
  fgl_world_boolean(&options, "vertex_colors", &material.vertex_colors);
  fgl_world_number(&options, "alpha_cutoff", &material.alpha_cutoff, 0, 1);
  for (int map = 0; map < FG_MAP_COUNT; map++) {
    if (!fgl_push_option(&options, maps[map])) continue;
    material.maps[map] =
        lua_toboolean(L, -1) ? fgl_to_resource(L, -1, call, maps[map], FG_TEXTURE) : 0;
    lua_pop(L, 1);
  }
  fgl_world_check(L, call, fg_world_put_material(self->world, &self->handle, &material));
}

int fgl_world_material(lua_State *L) {
  const char *call = "world:material";
  put_material(L, call, new_item(L, material_class, call), fg_default_material);
  return 1;
}

static int material_set(lua_State *L) {
  const char *call = "material:set";
  item *self = to_self(L, material_class, call);
  put_material(L, call, self, *fg_world_get_material(self->world, self->handle));
  return 0;
}

static void read_material(const fgl_options *options, const fg_world *world, fg_handle *handle) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "material")) return;
  const item *material = luaL_testudata(L, -1, material_class);
  if (!material) fgl_bad_value(L, -1, options->call, "material", "a material from world:material");
  if (material->world != world)
    fgl_fail(L, "%s: the material belongs to another world", options->call);
  *handle = material->handle;
  lua_pop(L, 1);
}

static void read_scale(const fgl_options *options, float scale[3]) {
  if (!fgl_push_option(options, "scale")) return;
  bool uniform = lua_type(options->L, -1) == LUA_TNUMBER;
  lua_pop(options->L, 1);
  if (uniform) {
    fgl_world_number(options, "scale", scale, -FGL_WORLD_LARGEST, FGL_WORLD_LARGEST);
    scale[1] = scale[2] = scale[0];
  } else {
    read_place(options, "scale", scale);
  }
}

static void put_object(lua_State *L, const char *call, item *self, fg_object object) {
  static const char *const keys[] = {"mesh",   "material", "position",     "rotation", "scale",
                                     "matrix", "visible",  "casts_shadow", NULL};
  fgl_options options = fgl_read_options(L, 2, call, keys);
  if (!object.mesh) fgl_require_option(&options, "mesh");
  fg_handle mesh = fgl_option_resource(&options, "mesh", FG_MESH);
  if (mesh) object.mesh = mesh;
  read_material(&options, self->world, &object.material);
  read_place(&options, "position", object.position);
  read_place(&options, "rotation", object.rotation);
  read_scale(&options, object.scale);
  fgl_option_floats(&options, "matrix", object.matrix, 16, 16);
  fgl_world_boolean(&options, "visible", &object.visible);
  fgl_world_boolean(&options, "casts_shadow", &object.casts_shadow);
  fgl_world_check(L, call, fg_world_put_object(self->world, &self->handle, &object));
}

int fgl_world_object(lua_State *L) {
  const char *call = "world:object";
  put_object(L, call, new_item(L, object_class, call), fg_default_object);
  return 1;
}

static int object_set(lua_State *L) {
  const char *call = "object:set";
  item *self = to_self(L, object_class, call);
  put_object(L, call, self, *fg_world_get_object(self->world, self->handle));
  return 0;
}

static int object_remove(lua_State *L) {
  item *self = to_self(L, object_class, "object:remove");
  fg_world_remove_object(self->world, self->handle);
  self->handle = 0;
  return 0;
}

static const char *const light_kinds[] = {"directional", "spot", "point", NULL};

// An option that the kind would ignore is surely a mistake.
static void refuse_foreign_options(const fgl_options *options, fg_light_kind kind) {
  static const char *const foreign[FG_LIGHT_KIND_COUNT][5] = {
      [FG_LIGHT_DIRECTIONAL] = {"position", "range", "angle", "softness"},
      [FG_LIGHT_POINT] = {"direction", "angle", "softness"},
  };
  for (const char *const *key = foreign[kind]; *key; key++)
    if (fgl_has_option(options, *key))
      fgl_fail(options->L, "%s: a %s light has no %s", options->call, light_kinds[kind], *key);
}

static void put_light(lua_State *L, const char *call, item *self, fg_light light) {
  static const char *const keys[] = {"kind",         "color",       "intensity", "position",
                                     "direction",    "range",       "angle",     "softness",
                                     "casts_shadow", "shadow_size", NULL};
  fgl_options options = fgl_read_options(L, 2, call, keys);
  if (!self->handle) fgl_require_option(&options, "kind");
  light.kind = (fg_light_kind)fgl_option_enum(&options, "kind", light_kinds, (int)light.kind);
  refuse_foreign_options(&options, light.kind);
  fgl_world_vector(&options, "color", light.color, 0, FGL_WORLD_BRIGHTEST);
  fgl_world_number(&options, "intensity", &light.intensity, 0, FGL_WORLD_LARGEST);
  read_place(&options, "position", light.position);
  read_place(&options, "direction", light.direction);
  fgl_world_number(&options, "range", &light.range, FGL_WORLD_SMALLEST, FGL_WORLD_LARGEST);
  fgl_world_number(&options, "angle", &light.angle, 1, 160);
  fgl_world_number(&options, "softness", &light.softness, 0, 1);
  fgl_world_boolean(&options, "casts_shadow", &light.casts_shadow);
  light.shadow_size = (int)fgl_option_integer(&options, "shadow_size", light.shadow_size, 16, 8192);
  fgl_world_check(L, call, fg_world_put_light(self->world, &self->handle, &light));
}

int fgl_world_light(lua_State *L) {
  const char *call = "world:light";
  put_light(L, call, new_item(L, light_class, call), fg_default_light);
  return 1;
}

static int light_set(lua_State *L) {
  const char *call = "light:set";
  item *self = to_self(L, light_class, call);
  put_light(L, call, self, *fg_world_get_light(self->world, self->handle));
  return 0;
}

static int light_remove(lua_State *L) {
  const char *call = "light:remove";
  item *self = to_self(L, light_class, call);
  fgl_world_check(L, call, fg_world_remove_light(self->world, self->handle));
  self->handle = 0;
  return 0;
}

void fgl_define_world_items(lua_State *L) {
  static const luaL_Reg material[] = {{"set", material_set}, {NULL, NULL}};
  static const luaL_Reg object[] = {{"set", object_set}, {"remove", object_remove}, {NULL, NULL}};
  static const luaL_Reg light[] = {{"set", light_set}, {"remove", light_remove}, {NULL, NULL}};
  fgl_define_class(L, material_class, material);
  fgl_define_class(L, object_class, object);
  fgl_define_class(L, light_class, light);
}
