// native.sqlite: SQLite, for the run store. Values are always bound, never spliced into a
// statement. A failed call gives nil, a message and SQLite's primary result code.
#include <sqlite3.h>
#include <string.h>

#include "host.h"
#include "os/files.h"

static const char DATABASE[] = "database", STATEMENT[] = "statement";

static int push_failure(lua_State *L, sqlite3 *database) {
  int code = sqlite3_errcode(database);
  bool from_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
  int cause = from_system ? sqlite3_system_errno(database) : 0;
  lua_pushnil(L);
  if (cause) {
    lua_pushfstring(L, "%s (%s)", sqlite3_errmsg(database), strerror(cause));
  } else {
    lua_pushstring(L, sqlite3_errmsg(database));
  }
  lua_pushinteger(L, code);
  return 3;
}

static sqlite3 *check_database(lua_State *L) {
  sqlite3 **database = fgl_object(L, 1, DATABASE, "self");
  if (!*database) fgl_fail(L, "the database is closed");
  return *database;
}

// Rolls back a transaction that is still open.
static int close_database(lua_State *L) {
  sqlite3 **database = fgl_object(L, 1, DATABASE, "self");
  sqlite3_close_v2(*database);
  *database = NULL;
  return 0;
}

static int close_statement(lua_State *L) {
  sqlite3_finalize(*(sqlite3_stmt **)lua_touserdata(L, 1));
  return 0;
}

// A string stays on the stack for as long as the statement lives, so SQLite need not copy it.
static int bind_value(lua_State *L, int index, sqlite3_stmt *statement, int number) {
  if (lua_isnil(L, index)) return sqlite3_bind_null(statement, number);
  if (lua_isboolean(L, index)) return sqlite3_bind_int(statement, number, lua_toboolean(L, index));
  if (lua_isinteger(L, index))
    return sqlite3_bind_int64(statement, number, lua_tointeger(L, index));
  if (lua_type(L, index) == LUA_TNUMBER)
    return sqlite3_bind_double(statement, number, lua_tonumber(L, index));
  size_t length;
  const char *text = luaL_checklstring(L, index, &length);
  return sqlite3_bind_text64(statement, number, text, length, SQLITE_STATIC, SQLITE_UTF8);
}

static void push_row(lua_State *L, sqlite3_stmt *statement) {
  int columns = sqlite3_column_count(statement);
  lua_createtable(L, 0, columns);
  for (int i = 0; i < columns; i++) {
    int type = sqlite3_column_type(statement, i);
    if (type == SQLITE_NULL) continue;
    if (type == SQLITE_INTEGER) {
      lua_pushinteger(L, sqlite3_column_int64(statement, i));
    } else if (type == SQLITE_FLOAT) {
      lua_pushnumber(L, sqlite3_column_double(statement, i));
    } else {
      const char *bytes = sqlite3_column_blob(statement, i);
      lua_pushlstring(L, bytes, (size_t)sqlite3_column_bytes(statement, i));
    }
    const char *name = sqlite3_column_name(statement, i);
    if (!name) fgl_out_of_memory(L);
    lua_setfield(L, -2, name);
  }
}

// database:query(sql, ...): runs one statement, and gives its rows keyed by column name.
static int query(lua_State *L) {
  sqlite3 *database = check_database(L);
  const char *sql = luaL_checkstring(L, 2);
  int values = lua_gettop(L) - 2;
  sqlite3_stmt **statement = fgl_new_object(L, STATEMENT, sizeof(sqlite3_stmt *), 0);
  lua_toclose(L, -1);
  int status = sqlite3_prepare_v2(database, sql, -1, statement, NULL);
  for (int i = 1; i <= values && status == SQLITE_OK; i++)
    status = bind_value(L, i + 2, *statement, i);
  if (status != SQLITE_OK) return push_failure(L, database);
  lua_newtable(L);
  for (lua_Integer row = 1; (status = sqlite3_step(*statement)) == SQLITE_ROW; row++) {
    push_row(L, *statement);
    lua_rawseti(L, -2, row);
  }
  return status == SQLITE_DONE ? 1 : push_failure(L, database);
}

// database:execute(sql): runs statements that take no values.
static int execute(lua_State *L) {
  sqlite3 *database = check_database(L);
  if (sqlite3_exec(database, luaL_checkstring(L, 2), NULL, NULL, NULL) != SQLITE_OK)
    return push_failure(L, database);
  lua_pushboolean(L, true);
  return 1;
}

static int last_id(lua_State *L) {
  lua_pushinteger(L, sqlite3_last_insert_rowid(check_database(L)));
  return 1;
}

// Lua cannot open the file to find this out: closing any descriptor of it drops SQLite's locks.
static int file_size(lua_State *L) {
  fg_file_info file;
  if (!fg_file_inspect(sqlite3_db_filename(check_database(L), "main"), &file)) return 0;
  lua_pushinteger(L, file.size);
  return 1;
}

// open(path, create, seconds): `seconds` is how long a call waits for another process's lock.
static int open_database(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  int flags = SQLITE_OPEN_READWRITE | (lua_toboolean(L, 2) ? SQLITE_OPEN_CREATE : 0);
  int patience_ms = (int)luaL_checkinteger(L, 3) * 1000;
  sqlite3 **database = fgl_new_object(L, DATABASE, sizeof(sqlite3 *), 0);
  if (sqlite3_open_v2(path, database, flags, NULL) != SQLITE_OK) return push_failure(L, *database);
  sqlite3_busy_timeout(*database, patience_ms);
  return 1;
}

int fgl_open_sqlite(lua_State *L) {
  static const luaL_Reg methods[] = {{"query", query},
                                     {"execute", execute},
                                     {"last_id", last_id},
                                     {"file_size", file_size},
                                     {"__close", close_database},
                                     {"__gc", close_database},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", open_database}, {NULL, NULL}};
  fgl_define_class(L, DATABASE, methods);
  fgl_define_class(L, STATEMENT, (const luaL_Reg[]){{"__close", close_statement}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
