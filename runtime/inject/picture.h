// Turns pixels that were read back into a picture for the runner. It knows no graphics API.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Colour has four channels to a pixel, and depth one.
typedef enum fg_pixel_type {
  FG_PIXELS_RGBA8,
  FG_PIXELS_BGRA8,
  FG_PIXELS_FLOAT, // clamped to 0..1
  // These are stretched from the least value to the greatest, or they would look flat.
  FG_PIXELS_INT32,
  FG_PIXELS_UINT32,
  FG_PIXELS_DEPTH_FLOAT,
  FG_PIXELS_DEPTH_UINT32,
} fg_pixel_type;

typedef struct fg_pixels {
  const void *data; // with no gaps between rows
  uint32_t width, height;
  fg_pixel_type type;
  bool bottom_row_first;
} fg_pixels;

// Both are for the open frame. `name` is "" for the frame's own picture. A picture is scaled down
// until neither side is over `longest_side`, unless that is 0.
void fg_picture_send(const char *name, const fg_pixels *pixels, uint32_t longest_side);
void fg_picture_send_problem(const char *name, const char *problem);
