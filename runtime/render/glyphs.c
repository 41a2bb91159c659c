#include "render/glyphs.h"

#include <stdlib.h>
#include <string.h>

#include <stb/stb_rect_pack.h>
#include <stb/stb_truetype.h>

#include "render/files.h"

enum {
  FIRST_ATLAS_SIDE = 512,
  LARGEST_ATLAS_SIDE = 4096,
  TEXELS_PER_SLOT = 64, // of the table, which so grows with the atlas
  PAIR_SLOTS = 4096,
};

typedef struct face {
  stbtt_fontinfo info;
  float unit; // in ems
  fg_line_metrics line;
} face;

typedef struct pair_slot {
  uint64_t key; // 0 is empty
  fg_character character;
} pair_slot;

typedef struct glyph_slot {
  uint64_t key; // 0 is empty
  fg_glyph glyph;
} glyph_slot;

struct fg_glyphs {
  fg_gfx *gfx;
  face faces[FG_FONT_COUNT];
  pair_slot pairs[PAIR_SLOTS]; // a cache: the font's own tables are slow to search

  // New glyphs gather in `pixels`, so that a batch needs one upload for all of them.
  int side;
  unsigned char *pixels;
  int first_new_row, end_new_row;
  fg_handle texture;
  stbrp_context packer;
  stbrp_node nodes[LARGEST_ATLAS_SIDE];

  glyph_slot *slots; // open addressing, at most half full
  size_t slot_count, slots_used;
};

static size_t hash(uint64_t key) {
  return (size_t)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> 40);
}

static bool load_face(face *face, const char *name, fg_error *error) {
  const fg_embedded_file *file = fg_embedded_find(fg_render_files, name);
  if (!file || !stbtt_InitFont(&face->info, (const unsigned char *)file->data, 0))
    return fg_fail(error, FG_UNAVAILABLE, "this build has no usable font %s", name);
  int ascent, descent, gap;
  stbtt_GetFontVMetrics(&face->info, &ascent, &descent, &gap);
  face->unit = stbtt_ScaleForMappingEmToPixels(&face->info, 1);
  face->line.ascent = (float)ascent * face->unit;
  face->line.height = (float)(ascent - descent + gap) * face->unit;
  return true;
}

static void empty_atlas(fg_glyphs *glyphs) {
  memset(glyphs->slots, 0, glyphs->slot_count * sizeof *glyphs->slots);
  glyphs->slots_used = 0;
  glyphs->first_new_row = glyphs->side;
  glyphs->end_new_row = 0;
  stbrp_init_target(&glyphs->packer, glyphs->side, glyphs->side, glyphs->nodes, glyphs->side);
}

// Keeps the old atlas on failure.
static bool replace_atlas(fg_glyphs *glyphs, int side) {
  size_t texels = (size_t)side * (size_t)side;
  unsigned char *pixels = calloc(texels, 1);
  glyph_slot *slots = calloc(texels / TEXELS_PER_SLOT, sizeof *slots);
  fg_texture_desc desc = {.label = "canvas glyphs",
                          .format = FG_R8,
                          .width = side,
                          .height = side,
                          .filter = FG_FILTER_NEAREST};
  fg_handle texture = 0;
  if (pixels && slots)
    texture = fg_texture_create(glyphs->gfx, &desc);
  else
    fg_fail_memory(fg_gfx_error(glyphs->gfx));
  if (!texture || (glyphs->texture && !fg_release(glyphs->gfx, glyphs->texture))) {
    free(pixels);
    free(slots);
    return false;
  }
  free(glyphs->pixels);
  free(glyphs->slots);
  glyphs->side = side;
  glyphs->pixels = pixels;
  glyphs->texture = texture;
  glyphs->slots = slots;
  glyphs->slot_count = texels / TEXELS_PER_SLOT;
  empty_atlas(glyphs);
  return true;
}

fg_glyphs *fg_glyphs_create(fg_gfx *gfx) {
  fg_error *error = fg_gfx_error(gfx);
  fg_glyphs *glyphs = calloc(1, sizeof *glyphs);
  if (!glyphs) {
    fg_fail_memory(error);
    return NULL;
  }
  glyphs->gfx = gfx;
  if (load_face(&glyphs->faces[FG_FONT_REGULAR], "DejaVuSans.ttf", error) &&
      load_face(&glyphs->faces[FG_FONT_BOLD], "DejaVuSans-Bold.ttf", error) &&
      replace_atlas(glyphs, FIRST_ATLAS_SIDE))
    return glyphs;
  fg_glyphs_destroy(glyphs);
  return NULL;
}

void fg_glyphs_destroy(fg_glyphs *glyphs) {
  if (!glyphs) return;
  free(glyphs->pixels);
  free(glyphs->slots);
  free(glyphs);
}

fg_line_metrics fg_glyphs_line(const fg_glyphs *glyphs, fg_font font) {
  return glyphs->faces[font].line;
}

fg_character fg_glyphs_character(fg_glyphs *glyphs, fg_font font, uint32_t previous,
                                 uint32_t codepoint) {
  uint64_t key = (uint64_t)(font + 1) << 48 | (uint64_t)previous << 24 | codepoint;
  pair_slot *slot = &glyphs->pairs[hash(key) % PAIR_SLOTS];
  if (slot->key == key) return slot->character;

  const face *face = &glyphs->faces[font];
  int glyph = stbtt_FindGlyphIndex(&face->info, (int)codepoint);
  int advance, kerning = 0;
  stbtt_GetGlyphHMetrics(&face->info, glyph, &advance, NULL);
  if (previous) {
    int glyph_before = stbtt_FindGlyphIndex(&face->info, (int)previous);
    kerning = stbtt_GetGlyphKernAdvance(&face->info, glyph_before, glyph);
  }
  *slot = (pair_slot){key, {glyph, (float)kerning * face->unit, (float)advance * face->unit}};
  return slot->character;
}

// The key's slot, or the empty one where it belongs.
static glyph_slot *find_slot(const fg_glyphs *glyphs, uint64_t key) {
  size_t mask = glyphs->slot_count - 1;
  size_t index = hash(key) & mask;
  while (glyphs->slots[index].key && glyphs->slots[index].key != key)
    index = (index + 1) & mask;
  return &glyphs->slots[index];
}

// A full atlas is replaced by a larger one, or at the largest size emptied.
static bool find_room(fg_glyphs *glyphs, stbrp_rect *room) {
  while (glyphs->slots_used >= glyphs->slot_count / 2 ||
         !stbrp_pack_rects(&glyphs->packer, room, 1)) {
    if (!fg_flush_deferred(glyphs->gfx)) return false;
    if (glyphs->side < LARGEST_ATLAS_SIDE) {
      if (!replace_atlas(glyphs, glyphs->side * 2)) return false;
    } else if (glyphs->slots_used) {
      empty_atlas(glyphs);
    } else {
      return fg_fail(fg_gfx_error(glyphs->gfx), FG_INVALID,
                     "a glyph of %dx%d pixels does not fit the atlas", room->w, room->h);
    }
  }
  return true;
}

static bool rasterise(fg_glyphs *glyphs, fg_glyph_key key, fg_glyph *glyph) {
  const face *face = &glyphs->faces[key.font];
  float scale = key.size * face->unit;
  float shift = (float)key.phase / FG_GLYPH_PHASES;
  int left, top, right, bottom;
  stbtt_GetGlyphBitmapBoxSubpixel(&face->info, key.glyph, scale, scale, shift, 0, &left, &top,
                                  &right, &bottom);
  stbrp_rect room = {.w = right - left, .h = bottom - top};
  if (!find_room(glyphs, &room)) return false;
  *glyph = (fg_glyph){(int16_t)room.x, (int16_t)room.y, (int16_t)room.w,
                      (int16_t)room.h, (int16_t)left,   (int16_t)top};
  if (!room.w || !room.h) return true;

  unsigned char *corner = glyphs->pixels + (size_t)room.y * (size_t)glyphs->side + room.x;
  stbtt_MakeGlyphBitmapSubpixel(&face->info, corner, room.w, room.h, glyphs->side, scale, scale,
                                shift, 0, key.glyph);
  if (room.y < glyphs->first_new_row) glyphs->first_new_row = room.y;
  if (room.y + room.h > glyphs->end_new_row) glyphs->end_new_row = room.y + room.h;
  return true;
}

const fg_glyph *fg_glyphs_place(fg_glyphs *glyphs, fg_glyph_key key) {
  uint64_t bits;
  _Static_assert(sizeof key == sizeof bits, "a key is compared as one integer");
  memcpy(&bits, &key, sizeof bits);
  glyph_slot *slot = find_slot(glyphs, bits);
  if (slot->key) return &slot->glyph;

  fg_glyph glyph;
  if (!rasterise(glyphs, key, &glyph)) return NULL;
  slot = find_slot(glyphs, bits); // the table may be a new one
  *slot = (glyph_slot){bits, glyph};
  glyphs->slots_used++;
  return &slot->glyph;
}

fg_handle fg_glyphs_texture(fg_glyphs *glyphs) {
  int rows = glyphs->end_new_row - glyphs->first_new_row;
  if (rows <= 0) return glyphs->texture;
  size_t side = (size_t)glyphs->side;
  fg_region region = {.rect = {0, glyphs->first_new_row, glyphs->side, rows}};
  const unsigned char *first = glyphs->pixels + (size_t)glyphs->first_new_row * side;
  if (!fg_texture_update(glyphs->gfx, glyphs->texture, region, first, (size_t)rows * side))
    return 0;
  glyphs->first_new_row = glyphs->side;
  glyphs->end_new_row = 0;
  return glyphs->texture;
}
