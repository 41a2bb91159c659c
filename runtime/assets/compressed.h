// DDS and KTX2 files that hold bc1 to bc7. Their blocks are handed on as they are stored.
#pragma once

#include "gfx/gfx.h"

enum { FG_MAX_FILE_LEVELS = 15 }; // of the largest image

typedef struct fg_compressed_image {
  const uint8_t *file; // the caller's
  fg_texture_kind kind;
  fg_format format;
  int width, height, layers, levels;
  // Where each level's first layer starts, and how far apart its layers are.
  size_t offsets[FG_MAX_FILE_LEVELS], layer_strides[FG_MAX_FILE_LEVELS];
} fg_compressed_image;

// Whether it starts as a DDS or KTX file does.
bool fg_is_compressed_file(const void *file, size_t size);

// Checks the header, and that the file holds just what that says. A message goes on from the file's
// name: "is cut short ...".
bool fg_compressed_open(fg_compressed_image *image, const void *file, size_t size, fg_error *error);

// The bytes in the first `levels`, and a copy of them in the order of fg_texture_desc's `data`.
size_t fg_compressed_size(const fg_compressed_image *image, int levels);
void fg_compressed_copy(const fg_compressed_image *image, int levels, void *blocks);
