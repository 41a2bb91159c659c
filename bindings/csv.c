// Splits CSV text into rows of cells, with libcsv.
#include <csv.h>

#include "host.h"

static const char CLASS[] = "CSV parser";

enum { ON_ROW = 3, CELLS = 5 }; // places on the Lua stack

typedef struct reader {
  struct csv_parser parser;
  lua_State *L;
  lua_Integer cells, rows;
} reader;

static int close_reader(lua_State *L) {
  reader *self = lua_touserdata(L, 1);
  csv_free(&self->parser);
  return 0;
}

static void end_cell(void *bytes, size_t size, void *data) {
  reader *self = data;
  lua_pushlstring(self->L, bytes, size);
  lua_rawseti(self->L, CELLS, ++self->cells);
}

static void end_row(int terminator, void *data) {
  reader *self = data;
  lua_State *L = self->L;
  lua_pushvalue(L, ON_ROW);
  lua_pushvalue(L, CELLS);
  lua_pushinteger(L, ++self->rows);
  lua_pushboolean(L, terminator != -1);
  lua_call(L, 3, 0);
  lua_createtable(L, (int)self->cells, 0);
  lua_replace(L, CELLS);
  self->cells = 0;
}

// each_row(text, delimiter, on_row): calls on_row(cells, number, has_newline), for empty rows too.
// Returns the number of the row whose quotes are wrong, if there is one.
static int each_row(lua_State *L) {
  size_t size;
  const char *text = luaL_checklstring(L, 1, &size);
  const char *delimiter = luaL_checkstring(L, 2);
  luaL_checktype(L, ON_ROW, LUA_TFUNCTION);
  lua_settop(L, ON_ROW);
  reader *self = fgl_new_object(L, CLASS, sizeof(reader), 0);
  lua_toclose(L, -1);
  lua_newtable(L);
  self->L = L;
  csv_init(&self->parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&self->parser, (unsigned char)delimiter[0]);
  csv_set_blk_size(&self->parser, 1 << 16); // a cell's buffer grows by this much at a time
  if (csv_parse(&self->parser, text, size, end_cell, end_row, self) == size &&
      csv_fini(&self->parser, end_cell, end_row, self) == 0)
    return 0;
  if (csv_error(&self->parser) != CSV_EPARSE) fgl_out_of_memory(L);
  lua_pushinteger(L, self->rows + 1);
  return 1;
}

int fgl_open_csv(lua_State *L) {
  static const luaL_Reg methods[] = {{"__close", close_reader}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"each_row", each_row}, {NULL, NULL}};
  fgl_define_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
