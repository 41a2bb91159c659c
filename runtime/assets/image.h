// Image files as texture data: PNG, JPEG, WebP, TGA, HDR and BMP.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "gfx/formats.h"

enum { FG_IMAGE_MAX_SIDE = 16384 };

typedef struct fg_image {
  const uint8_t *file; // the caller's
  size_t file_size;
  int width, height;
  fg_format format; // the one that holds its values best: rgba8, rgba16 or rgba16f
} fg_image;

// Reads the header alone. A message goes on from the file's name: "is not ...".
bool fg_image_open(fg_image *image, const void *file, size_t size, fg_error *error);

// Whether fg_image_decode can fill this format.
bool fg_image_fills(fg_format format);

// Writes width * height texels, with the bottom row first. Values are kept as they are stored, but
// for an HDR file's, which are linear, and so are encoded for an sRGB format.
bool fg_image_decode(const fg_image *image, fg_format format, void *texels, fg_error *error);
