// Pictures, held as RGB strings with the top row first: files, thumbnails and comparison.
#include <stb_image.h>
#include <stb_image_resize.h>
#include <stb_image_write.h>
#include <stdlib.h>

#include "host.h"

enum { JPEG_QUALITY = 85, MAX_SIDE = 16384 };

typedef struct picture {
  const uint8_t *rgb;
  int width, height;
  size_t size;
} picture;

// Reads the arguments rgb, width, height.
static picture to_picture(lua_State *L) {
  picture given = {.width = (int)luaL_checkinteger(L, 2), .height = (int)luaL_checkinteger(L, 3)};
  given.rgb = (const uint8_t *)luaL_checklstring(L, 1, &given.size);
  luaL_argcheck(L,
                given.width > 0 && given.height > 0 &&
                    given.size == (size_t)given.width * (size_t)given.height * 3,
                1, "wrong size");
  return given;
}

// Its room is made beforehand, since nothing may raise across stb's allocations.
typedef struct encoded {
  char *bytes;
  size_t room, size;
} encoded;

static void append(void *context, void *data, int size) {
  encoded *file = context;
  if (file->size + (size_t)size <= file->room) memcpy(file->bytes + file->size, data, (size_t)size);
  file->size += (size_t)size;
}

static int push_encoded(lua_State *L, picture from, bool jpeg) {
  encoded file = {.room = 2 * from.size + 8192};
  file.bytes = lua_newuserdatauv(L, file.room, 0);
  int written =
      jpeg ? stbi_write_jpg_to_func(append, &file, from.width, from.height, 3, from.rgb,
                                    JPEG_QUALITY)
           : stbi_write_png_to_func(append, &file, from.width, from.height, 3, from.rgb, 0);
  if (!written || file.size > file.room) fgl_out_of_memory(L);
  lua_pushlstring(L, file.bytes, file.size);
  return 1;
}

static int encode_png(lua_State *L) {
  return push_encoded(L, to_picture(L), false);
}

static int encode_jpeg(lua_State *L) {
  return push_encoded(L, to_picture(L), true);
}

// resize(rgb, width, height, new_width, new_height): rgb.
static int resize(lua_State *L) {
  picture from = to_picture(L);
  picture to = {.width = (int)luaL_checkinteger(L, 4), .height = (int)luaL_checkinteger(L, 5)};
  luaL_argcheck(L, to.width > 0 && to.height > 0, 4, "wrong size");
  to.size = (size_t)to.width * (size_t)to.height * 3;
  uint8_t *small = lua_newuserdatauv(L, to.size, 0);
  if (!stbir_resize_uint8(from.rgb, from.width, from.height, 0, small, to.width, to.height, 0, 3))
    fgl_out_of_memory(L);
  lua_pushlstring(L, (const char *)small, to.size);
  return 1;
}

// decode(bytes): rgb, width, height; or nil and why not.
static int decode(lua_State *L) {
  size_t size;
  const uint8_t *bytes = (const uint8_t *)luaL_checklstring(L, 1, &size);
  int width = 0, height = 0, channels;
  if (size > INT32_MAX || !stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
    return fgl_push_failure(L, "it is not an image");
  if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE)
    return fgl_push_failure(L, "it is too large");
  luaL_Buffer result;
  size_t length = (size_t)width * (size_t)height * 3;
  char *rgb = luaL_buffinitsize(L, &result, length);
  uint8_t *decoded = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 3);
  if (!decoded) return fgl_push_failure(L, "it is cut or damaged");
  memcpy(rgb, decoded, length);
  stbi_image_free(decoded);
  luaL_pushresultsize(&result, length);
  lua_pushinteger(L, width);
  lua_pushinteger(L, height);
  return 3;
}

static bool differ(const uint8_t *a, const uint8_t *b, int tolerance) {
  return abs(a[0] - b[0]) > tolerance || abs(a[1] - b[1]) > tolerance ||
         abs(a[2] - b[2]) > tolerance;
}

// The colour of most of the picture, if it has one (Boyer and Moore's vote).
static const uint8_t *background_of(const uint8_t *rgb, size_t size) {
  const uint8_t *candidate = rgb;
  for (size_t at = 0, lead = 0; at < size; at += 3) {
    if (lead == 0) candidate = rgb + at;
    lead = differ(candidate, rgb + at, 0) ? lead - 1 : lead + 1;
  }
  return candidate;
}

// compare(actual, expected, tolerance): the pixels that differ by more than that in a channel, the
// expected pixels that are not background, and a picture with the first in red.
static int compare(lua_State *L) {
  size_t size, expected_size;
  const uint8_t *actual = (const uint8_t *)luaL_checklstring(L, 1, &size);
  const uint8_t *expected = (const uint8_t *)luaL_checklstring(L, 2, &expected_size);
  int tolerance = (int)luaL_checkinteger(L, 3);
  luaL_argcheck(L, size == expected_size && size % 3 == 0, 2, "wrong size");
  const uint8_t *background = background_of(expected, size);
  lua_Integer differing = 0, drawn = 0;
  luaL_Buffer result;
  uint8_t *marked = (uint8_t *)luaL_buffinitsize(L, &result, size);
  for (size_t at = 0; at < size; at += 3) {
    bool differs = differ(actual + at, expected + at, tolerance);
    uint8_t dimmed = (uint8_t)((expected[at] + expected[at + 1] + expected[at + 2]) / 8);
    differing += differs;
    drawn += differ(expected + at, background, tolerance);
    marked[at] = differs ? 255 : dimmed;
    marked[at + 1] = marked[at + 2] = differs ? 0 : dimmed;
  }
  luaL_pushresultsize(&result, size);
  lua_pushinteger(L, differing);
  lua_pushinteger(L, drawn);
  lua_rotate(L, -3, -1);
  return 3;
}

int fgl_open_image(lua_State *L) {
  static const luaL_Reg functions[] = {{"encode_png", encode_png}, {"encode_jpeg", encode_jpeg},
                                       {"resize", resize},         {"decode", decode},
                                       {"compare", compare},       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
