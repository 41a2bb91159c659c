#include "assets/image.h"

#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#include "base/array.h"
#include "base/half.h"

static const float LARGEST_HALF = 65504;

// stb makes up zeros for what a cut file lacks. Reading through this tells when it has.
typedef struct reader {
  const fg_image *image;
  size_t at;
  const char *buffer; // stb's own, which it fills ahead of need
  bool cut;
} reader;

static int read_bytes(void *context, char *data, int wanted) {
  reader *from = context;
  if (!from->buffer) from->buffer = data;
  size_t left = from->image->file_size - from->at;
  size_t count = left < (size_t)wanted ? left : (size_t)wanted;
  memcpy(data, from->image->file + from->at, count);
  from->at += count;
  if (count < (size_t)wanted && (count == 0 || data != from->buffer)) from->cut = true;
  if (!from->cut || from->image->format != FG_RGBA16F) return (int)count;
  memset(data, 1, (size_t)wanted); // its HDR decoder never ends on zeros
  return wanted;
}

static void skip_bytes(void *context, int count) {
  reader *from = context;
  size_t left = from->image->file_size - from->at;
  from->at += (size_t)count < left ? (size_t)count : left;
}

static int at_end(void *context) {
  const reader *from = context;
  return from->at == from->image->file_size;
}

static const char *name_of_unread_kind(const uint8_t *file, size_t size) {
  static const struct {
    const char *name, *magic;
  } kinds[] = {{"OpenEXR", "v/1\x01"}, {"TIFF", "II*"}, {"TIFF", "MM\0*"}};
  for (size_t i = 0; size >= 4 && i < FG_COUNT(kinds); i++)
    if (memcmp(file, kinds[i].magic, 4) == 0) return kinds[i].name;
  return NULL;
}

static bool is_webp(const fg_image *image) {
  return image->file_size >= 12 && memcmp(image->file, "RIFF", 4) == 0 &&
         memcmp(image->file + 8, "WEBP", 4) == 0;
}

// The format's own limit on a side is under ours, so only a damaged header exceeds it.
static bool open_webp(fg_image *image, fg_error *error) {
  WebPBitstreamFeatures features;
  if (WebPGetFeatures(image->file, image->file_size, &features) != VP8_STATUS_OK)
    return fg_fail(error, FG_INVALID, "is a WebP file whose header is cut short or damaged");
  if (features.has_animation) return fg_fail(error, FG_INVALID, "is an animated WebP file");
  if (features.width > FG_IMAGE_MAX_SIDE || features.height > FG_IMAGE_MAX_SIDE)
    return fg_fail(error, FG_INVALID, "is damaged (its size)");
  image->width = features.width;
  image->height = features.height;
  image->format = FG_RGBA8;
  return true;
}

bool fg_image_open(fg_image *image, const void *file, size_t size, fg_error *error) {
  *image = (fg_image){.file = file, .file_size = size};
  if (is_webp(image)) return open_webp(image, error);
  int channels;
  int length = size <= INT32_MAX ? (int)size : 0;
  const char *kind = name_of_unread_kind(file, size);
  if (kind)
    return fg_fail(error, FG_INVALID, "is a %s file; save it as PNG, JPEG, TGA, HDR or BMP", kind);
  if (!stbi_info_from_memory(file, length, &image->width, &image->height, &channels) ||
      image->width < 1 || image->height == 0)
    return fg_fail(error, FG_INVALID,
                   "is not a PNG, JPEG, WebP, TGA, HDR or BMP image, or its header is damaged");
  if (image->height < 0) image->height = -image->height; // a BMP that starts with its top row
  if (image->width > FG_IMAGE_MAX_SIDE || image->height > FG_IMAGE_MAX_SIDE)
    return fg_fail(error, FG_INVALID, "is %dx%d, past the limit of %d a side", image->width,
                   image->height, FG_IMAGE_MAX_SIDE);
  if (stbi_is_hdr_from_memory(file, length))
    image->format = FG_RGBA16F;
  else if (stbi_is_16_bit_from_memory(file, length))
    image->format = FG_RGBA16;
  else
    image->format = FG_RGBA8;
  return true;
}

bool fg_image_fills(fg_format format) {
  const fg_format_info *info = &fg_formats[format];
  return info->sampled == FG_F32 && !info->depth && !info->compressed && format != FG_RGB10A2 &&
         format != FG_R11G11B10F;
}

static float load(const void *samples, fg_format format, size_t index) {
  if (format == FG_RGBA16F) return ((const float *)samples)[index];
  if (format == FG_RGBA16) return (float)((const uint16_t *)samples)[index] / UINT16_MAX;
  return (float)((const uint8_t *)samples)[index] / UINT8_MAX;
}

static float encode_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static void store(uint8_t *to, fg_scalar type, float value) {
  if (type == FG_U8) {
    *to = (uint8_t)lrintf(fminf(value, 1) * UINT8_MAX);
  } else if (type == FG_F32) {
    memcpy(to, &value, sizeof value);
  } else {
    uint16_t bits = type == FG_F16 ? fg_to_half(fminf(value, LARGEST_HALF))
                                   : (uint16_t)lrintf(fminf(value, 1) * UINT16_MAX);
    memcpy(to, &bits, sizeof bits);
  }
}

static void convert_row(const fg_image *image, const void *samples, size_t row, fg_format format,
                        uint8_t *to) {
  const fg_format_info *info = &fg_formats[format];
  size_t width = (size_t)image->width, channels = (size_t)info->channels;
  bool linear = image->format == FG_RGBA16F;
  if (!linear && channels == 4 && info->channel_type == fg_formats[image->format].channel_type) {
    memcpy(to, (const uint8_t *)samples + row * width * info->bytes, width * info->bytes);
    return;
  }
  for (size_t x = 0; x < width; x++)
    for (size_t channel = 0; channel < channels; channel++, to += info->bytes / channels) {
      float value = load(samples, image->format, (row * width + x) * 4 + channel);
      store(to, info->channel_type,
            linear && format == FG_SRGBA8 && channel < 3 ? encode_srgb(value) : value);
    }
}

// Four channels to a texel, top row first, in the type that `load` reads. NULL on failure.
static void *decode_samples(reader *from, int *width, int *height) {
  static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
  int channels;
  if (from->image->format == FG_RGBA16F)
    return stbi_loadf_from_callbacks(&callbacks, from, width, height, &channels, 4);
  if (from->image->format == FG_RGBA16)
    return stbi_load_16_from_callbacks(&callbacks, from, width, height, &channels, 4);
  return stbi_load_from_callbacks(&callbacks, from, width, height, &channels, 4);
}

static void convert(const fg_image *image, const void *samples, fg_format format, uint8_t *texels) {
  size_t row_size = (size_t)image->width * fg_formats[format].bytes;
  size_t rows = (size_t)image->height;
  for (size_t row = 0; row < rows; row++)
    convert_row(image, samples, row, format, texels + (rows - 1 - row) * row_size);
}

static bool decode_webp(const fg_image *image, fg_format format, void *texels, fg_error *error) {
  size_t size = (size_t)image->width * (size_t)image->height * 4;
  uint8_t *samples = malloc(size);
  if (!samples) return fg_fail_memory(error);
  bool whole = WebPDecodeRGBAInto(image->file, image->file_size, samples, size, image->width * 4);
  if (whole) convert(image, samples, format, texels);
  free(samples);
  return whole || fg_fail(error, FG_INVALID, "is cut short or damaged");
}

bool fg_image_decode(const fg_image *image, fg_format format, void *texels, fg_error *error) {
  if (is_webp(image)) return decode_webp(image, format, texels, error);
  reader from = {.image = image};
  int width, height;
  void *samples = decode_samples(&from, &width, &height);
  bool whole = samples && !from.cut && width == image->width && height == image->height;
  if (whole) convert(image, samples, format, texels);
  stbi_image_free(samples);
  if (whole) return true;
  const char *reason = samples ? NULL : stbi_failure_reason();
  if (reason && strcmp(reason, "outofmem") == 0) return fg_fail_memory(error);
  if (from.cut) return fg_fail(error, FG_INVALID, "is cut short");
  return fg_fail(error, FG_INVALID, "is damaged (%s)", reason ? reason : "its size");
}
