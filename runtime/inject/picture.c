#include "inject/picture.h"

#include <float.h>
#include <stdlib.h>

#include "inject/reporting.h"

// The values that become black and white.
typedef struct range {
  double low, high;
} range;

static bool is_depth(const fg_pixels *pixels) {
  return pixels->type == FG_PIXELS_DEPTH_FLOAT || pixels->type == FG_PIXELS_DEPTH_UINT32;
}

static double value_at(const fg_pixels *pixels, size_t pixel, size_t channel) {
  switch (pixels->type) {
  case FG_PIXELS_RGBA8:
    return ((const uint8_t *)pixels->data)[4 * pixel + channel];
  case FG_PIXELS_BGRA8:
    return ((const uint8_t *)pixels->data)[4 * pixel + 2 - channel];
  case FG_PIXELS_FLOAT:
    return ((const float *)pixels->data)[4 * pixel + channel];
  case FG_PIXELS_INT32:
    return ((const int32_t *)pixels->data)[4 * pixel + channel];
  case FG_PIXELS_UINT32:
    return ((const uint32_t *)pixels->data)[4 * pixel + channel];
  case FG_PIXELS_DEPTH_FLOAT:
    return ((const float *)pixels->data)[pixel];
  default:
    return ((const uint32_t *)pixels->data)[pixel] / (double)UINT32_MAX;
  }
}

static range range_of(const fg_pixels *pixels) {
  if (pixels->type == FG_PIXELS_RGBA8 || pixels->type == FG_PIXELS_BGRA8) return (range){0, 255};
  if (pixels->type == FG_PIXELS_FLOAT) return (range){0, 1};
  range found = {DBL_MAX, -DBL_MAX};
  for (size_t pixel = 0; pixel < (size_t)pixels->width * pixels->height; pixel++) {
    for (size_t channel = 0; channel < 3; channel++) {
      double value = value_at(pixels, pixel, channel);
      // Cleared depth would leave the rest a sliver of the range.
      if (is_depth(pixels) && (value <= 0 || value >= 1)) continue;
      if (value < found.low) found.low = value;
      if (value > found.high) found.high = value;
    }
  }
  return found.high > found.low ? found : (range){0, 1};
}

// From 0 to 255. NaN is black.
static double shade_of(double value, range shown) {
  if (value >= shown.high) return 255;
  return value > shown.low ? (value - shown.low) * 255 / (shown.high - shown.low) : 0;
}

// Each pixel of the picture is the mean of those that it covers.
static void scale_into(uint8_t *rgb, size_t width, size_t height, const fg_pixels *pixels) {
  range shown = range_of(pixels);
  for (size_t y = 0; y < height; y++) {
    size_t top = y * pixels->height / height, bottom = (y + 1) * pixels->height / height;
    for (size_t x = 0; x < width; x++) {
      size_t left = x * pixels->width / width, right = (x + 1) * pixels->width / width;
      for (size_t channel = 0; channel < 3; channel++) {
        double sum = 0;
        for (size_t row = top; row < bottom; row++) {
          size_t start =
              (pixels->bottom_row_first ? pixels->height - 1 - row : row) * pixels->width;
          for (size_t column = left; column < right; column++)
            sum += shade_of(value_at(pixels, start + column, channel), shown);
        }
        *rgb++ = (uint8_t)(sum / (double)((bottom - top) * (right - left)) + 0.5);
      }
    }
  }
}

// The usual picture, many times faster than scale_into gives it.
static void copy_into(uint8_t *rgb, const fg_pixels *pixels) {
  size_t red = pixels->type == FG_PIXELS_BGRA8 ? 2 : 0;
  for (size_t y = 0; y < pixels->height; y++) {
    size_t row = pixels->bottom_row_first ? pixels->height - 1 - y : y;
    const uint8_t *from = (const uint8_t *)pixels->data + 4 * row * pixels->width;
    for (size_t x = 0; x < pixels->width; x++, from += 4) {
      *rgb++ = from[red];
      *rgb++ = from[1];
      *rgb++ = from[2 - red];
    }
  }
}

void fg_picture_send_problem(const char *name, const char *problem) {
  fg_report_picture(&(fg_stream_picture){.name = name, .problem = problem});
}

void fg_picture_send(const char *name, const fg_pixels *pixels, uint32_t longest_side) {
  uint64_t width = pixels->width, height = pixels->height, side = width > height ? width : height;
  bool scales = longest_side > 0 && side > longest_side;
  if (scales) {
    width = (width * longest_side + side - 1) / side;
    height = (height * longest_side + side - 1) / side;
  }
  uint8_t *rgb = malloc(3 * width * height);
  bool is_sent = false;
  if (rgb) {
    if (!scales && (pixels->type == FG_PIXELS_RGBA8 || pixels->type == FG_PIXELS_BGRA8))
      copy_into(rgb, pixels);
    else
      scale_into(rgb, width, height, pixels);
    is_sent = fg_report_picture(&(fg_stream_picture){
        .name = name, .width = (uint32_t)width, .height = (uint32_t)height, .rgb = rgb});
  }
  if (!is_sent) fg_picture_send_problem(name, "it is over 22 million pixels, or memory ran out");
  free(rgb);
}
