// The groups of driver calls, and the device's running totals.
#include "gfx/backend.h"
#include "host.h"

// calls(api): every call in order as { name, groups }, where `groups` is the set of its built-in
// ones.
static int calls(lua_State *L) {
  const fg_call_table *table = fgl_backend(fgl_api_at(L, 1))->calls;
  lua_createtable(L, (int)table->count, 0);
  for (size_t i = 0; i < table->count; i++) {
    lua_createtable(L, 0, 2);
    fgl_set_string(L, "name", table->calls[i].name);
    lua_newtable(L);
    for (int counter = 0; counter < FG_COUNTER_COUNT; counter++)
      if (table->calls[i].groups >> counter & 1)
        fgl_set_boolean(L, fg_metric_names[FG_METRIC_COUNTERS + counter], true);
    lua_setfield(L, -2, "groups");
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

// define(number, names, api): makes those calls a script's own group, and gives its column.
static int define(lua_State *L) {
  fg_device *device = fgl_device_at(L, 3);
  lua_Integer number = luaL_checkinteger(L, 1);
  luaL_argcheck(L, number >= 1 && number <= FG_MAX_OWN_GROUPS, 1, "no such group");
  int counter = FG_COUNTER_OWN_GROUPS + (int)number - 1;
  for (lua_Integer i = 1; lua_geti(L, 2, i) == LUA_TSTRING; i++, lua_pop(L, 1)) {
    int call = fg_call_find(device->backend->calls, lua_tostring(L, -1));
    luaL_argcheck(L, call >= 0, 2, "no such call");
    device->meter->calls[call].groups |= 1U << counter;
  }
  fg_device_wrap_calls(device);
  lua_pushstring(L, fg_metric_names[FG_METRIC_COUNTERS + counter]);
  return 1;
}

// totals(api): each counter's total since the device was opened, by name.
static int totals(lua_State *L) {
  const fg_meter *meter = fgl_device_at(L, 1)->meter;
  lua_newtable(L);
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    fgl_set_integer(L, fg_metric_names[FG_METRIC_COUNTERS + i], (lua_Integer)meter->counters[i]);
  return 1;
}

int fgl_open_counters(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"calls", calls}, {"define", define}, {"totals", totals}, {NULL, NULL}};
  luaL_newlib(L, functions);
  fgl_set_integer(L, "MAX_OWN_GROUPS", FG_MAX_OWN_GROUPS);
  return 1;
}
