#include "assets/compressed.h"

#include <inttypes.h>
#include <string.h>

#include "assets/image.h"
#include "base/array.h"

#define REFUSE(error, ...) (fg_fail(error, FG_INVALID, __VA_ARGS__), false)

enum { CUBE_FACES = 6, MAX_LAYERS = 65536 };

// What a header says, before any of it is believed.
typedef struct header {
  uint32_t width, height, levels, layers;
  bool is_volume, is_cube, is_array;
} header;

static bool starts_with(const void *file, size_t size, const char *magic) {
  return size >= strlen(magic) && memcmp(file, magic, strlen(magic)) == 0;
}

static uint32_t u32_at(const uint8_t *file, size_t at) {
  return file[at] | file[at + 1] << 8 | file[at + 2] << 16 | (uint32_t)file[at + 3] << 24;
}

static uint64_t u64_at(const uint8_t *file, size_t at) {
  return u32_at(file, at) | (uint64_t)u32_at(file, at + 4) << 32;
}

static size_t layer_size(const fg_compressed_image *image, int level) {
  int width = image->width >> level, height = image->height >> level;
  return fg_format_bytes(image->format, width ? width : 1, height ? height : 1);
}

static bool check_header_fits(size_t size, size_t needed, fg_error *error) {
  return size >= needed || REFUSE(error, "is cut short, inside its header");
}

static bool take_header(fg_compressed_image *image, const header *said, fg_error *error) {
  if (said->is_volume) return REFUSE(error, "holds a 3D texture, which cannot be compressed here");
  if (said->is_cube && said->is_array)
    return REFUSE(error, "holds an array of cubes, which no shader here can sample");
  if (!said->width || !said->height || said->width > FG_IMAGE_MAX_SIDE ||
      said->height > FG_IMAGE_MAX_SIDE)
    return REFUSE(error, "is %ux%u, outside the limit of 1 to %d a side", said->width, said->height,
                  FG_IMAGE_MAX_SIDE);
  if (said->is_cube && said->width != said->height)
    return REFUSE(error, "is damaged: its cube's faces are %ux%u, and not square", said->width,
                  said->height);
  if (said->layers > MAX_LAYERS)
    return REFUSE(error, "is damaged: its header gives %u layers", said->layers);
  uint32_t chain = 1;
  while ((said->width | said->height) >> chain)
    chain++;
  if (said->levels > chain)
    return REFUSE(error, "is damaged: its header gives %u mip levels, and %ux%u has at most %u",
                  said->levels, said->width, said->height, chain);
  image->kind = FG_TEXTURE_2D;
  image->layers = 1;
  if (said->is_cube) {
    image->kind = FG_TEXTURE_CUBE;
    image->layers = CUBE_FACES;
  } else if (said->is_array) {
    image->kind = FG_TEXTURE_ARRAY;
    image->layers = (int)said->layers;
  }
  image->width = (int)said->width;
  image->height = (int)said->height;
  image->levels = said->levels ? (int)said->levels : 1;
  return true;
}

// DDS. The offsets are from the start of the file.

enum {
  DDS_OWN_SIZE = 4,
  DDS_HEIGHT = 12,
  DDS_WIDTH = 16,
  DDS_LEVELS = 28,
  DDS_FORMAT_FLAGS = 80,
  DDS_FOURCC = 84,
  DDS_CAPS2 = 112,
  DDS_HEADER_END = 128,
  DX10_FORMAT = 128,
  DX10_DIMENSION = 132,
  DX10_FLAGS = 136,
  DX10_LAYERS = 140,
  DX10_HEADER_END = 148,
};
enum { DDS_HAS_FOURCC = 0x4, DDS_CUBE = 0x200, DDS_ALL_FACES = 0xFC00, DDS_VOLUME = 0x200000 };
enum { DX10_2D = 3, DX10_3D = 4, DX10_CUBE = 0x4 };

static bool read_fourcc(fg_compressed_image *image, fg_error *error) {
  static const struct {
    const char *code;
    fg_format format;
  } codes[] = {{"DXT1", FG_BC1}, {"DXT2", FG_BC2}, {"DXT3", FG_BC2},       {"DXT4", FG_BC3},
               {"DXT5", FG_BC3}, {"ATI1", FG_BC4}, {"BC4U", FG_BC4},       {"BC4S", FG_BC4_SIGNED},
               {"ATI2", FG_BC5}, {"BC5U", FG_BC5}, {"BC5S", FG_BC5_SIGNED}};
  for (size_t i = 0; i < FG_COUNT(codes); i++) {
    image->format = codes[i].format;
    if (memcmp(image->file + DDS_FOURCC, codes[i].code, 4) == 0) return true;
  }
  return REFUSE(error, "is a DDS file with the format code 0x%08X; only bc1 to bc7 are read",
                u32_at(image->file, DDS_FOURCC));
}

static bool read_dx10(fg_compressed_image *image, header *said, fg_error *error) {
  // DXGI numbers each in a row: without a type, plain, and then sRGB or signed.
  static const struct {
    uint32_t typeless;
    fg_format plain, other;
  } families[] = {{70, FG_BC1, FG_BC1_SRGB},   {73, FG_BC2, FG_BC2_SRGB},
                  {76, FG_BC3, FG_BC3_SRGB},   {79, FG_BC4, FG_BC4_SIGNED},
                  {82, FG_BC5, FG_BC5_SIGNED}, {94, FG_BC6H, FG_BC6H_SIGNED},
                  {97, FG_BC7, FG_BC7_SRGB}};
  uint32_t dimension = u32_at(image->file, DX10_DIMENSION),
           format = u32_at(image->file, DX10_FORMAT);
  said->layers = u32_at(image->file, DX10_LAYERS);
  said->is_array = said->layers > 1;
  said->is_cube = u32_at(image->file, DX10_FLAGS) & DX10_CUBE;
  said->is_volume = dimension == DX10_3D;
  if (dimension != DX10_2D && dimension != DX10_3D)
    return REFUSE(error, "is damaged: its header gives the resource dimension %u", dimension);
  for (size_t i = 0; i < FG_COUNT(families); i++) {
    uint32_t place = format - families[i].typeless;
    image->format = place == 2 ? families[i].other : families[i].plain;
    if (place <= 2) return true;
  }
  return REFUSE(error, "is a DDS file with the DXGI format %u; only bc1 to bc7 are read", format);
}

static bool open_dds(fg_compressed_image *image, size_t size, fg_error *error) {
  const uint8_t *file = image->file;
  if (!check_header_fits(size, DDS_HEADER_END, error)) return false;
  if (u32_at(file, DDS_OWN_SIZE) != DDS_HEADER_END - DDS_OWN_SIZE)
    return REFUSE(error, "is damaged: its header is not that of a DDS file");
  if (!(u32_at(file, DDS_FORMAT_FLAGS) & DDS_HAS_FOURCC))
    return REFUSE(error, "is an uncompressed DDS file; only bc1 to bc7 are read");
  uint32_t caps = u32_at(file, DDS_CAPS2);
  header said = {.width = u32_at(file, DDS_WIDTH),
                 .height = u32_at(file, DDS_HEIGHT),
                 .levels = u32_at(file, DDS_LEVELS),
                 .is_volume = caps & DDS_VOLUME,
                 .is_cube = caps & DDS_CUBE};
  size_t start = DDS_HEADER_END;
  if (memcmp(file + DDS_FOURCC, "DX10", 4) == 0) {
    start = DX10_HEADER_END;
    if (!check_header_fits(size, start, error) || !read_dx10(image, &said, error)) return false;
  } else if (said.is_cube && (caps & DDS_ALL_FACES) != DDS_ALL_FACES) {
    return REFUSE(error, "holds a cube that lacks some of its faces");
  } else if (!read_fourcc(image, error)) {
    return false;
  }
  if (!take_header(image, &said, error)) return false;

  // Each layer comes with all its levels.
  size_t needed = fg_compressed_size(image, image->levels), held = size - start;
  if (held != needed)
    return REFUSE(error, "is %s: its header calls for %zu bytes of %s blocks, and it has %zu",
                  held < needed ? "cut short" : "damaged", needed, fg_format_names[image->format],
                  held);
  for (int level = 0; level < image->levels; level++) {
    image->offsets[level] = start;
    image->layer_strides[level] = needed / (size_t)image->layers;
    start += layer_size(image, level);
  }
  return true;
}

// KTX2.

enum {
  KTX_FORMAT = 12,
  KTX_WIDTH = 20,
  KTX_HEIGHT = 24,
  KTX_DEPTH = 28,
  KTX_LAYERS = 32,
  KTX_FACES = 36,
  KTX_LEVELS = 40,
  KTX_SUPERCOMPRESSION = 44,
  KTX_LEVEL_INDEX = 80,
  KTX_LEVEL_ENTRY_SIZE = 24,
};

static bool read_ktx_format(fg_compressed_image *image, fg_error *error) {
  // In the order of VkFormat. The first two are BC1 without alpha.
  enum { FIRST_VK_FORMAT = 131 };
  static const fg_format formats[] = {
      FG_BC1, FG_BC1_SRGB,   FG_BC1, FG_BC1_SRGB,   FG_BC2,  FG_BC2_SRGB,    FG_BC3, FG_BC3_SRGB,
      FG_BC4, FG_BC4_SIGNED, FG_BC5, FG_BC5_SIGNED, FG_BC6H, FG_BC6H_SIGNED, FG_BC7, FG_BC7_SRGB};
  static const char *const schemes[] = {NULL, "BasisLZ", "Zstandard", "zlib"};
  uint32_t scheme = u32_at(image->file, KTX_SUPERCOMPRESSION),
           format = u32_at(image->file, KTX_FORMAT);
  if (scheme)
    return REFUSE(error, "is supercompressed with %s; save it as plain bc1 to bc7",
                  scheme < FG_COUNT(schemes) ? schemes[scheme] : "an unknown scheme");
  if (!format)
    return REFUSE(error, "has no GPU format, as in Basis Universal; transcode it to bc1 to bc7");
  if (format - FIRST_VK_FORMAT >= FG_COUNT(formats))
    return REFUSE(error, "is a KTX2 file with the VkFormat %u; only bc1 to bc7 are read", format);
  image->format = formats[format - FIRST_VK_FORMAT];
  return true;
}

static bool read_ktx_level(fg_compressed_image *image, int level, size_t size, fg_error *error) {
  size_t entry = KTX_LEVEL_INDEX + (size_t)level * KTX_LEVEL_ENTRY_SIZE;
  uint64_t offset = u64_at(image->file, entry), length = u64_at(image->file, entry + 8);
  size_t layers = (size_t)image->layers, needed = layer_size(image, level) * layers;
  if (length != needed)
    return REFUSE(error,
                  "is damaged: level %d has %" PRIu64 " bytes, where its size and format take %zu",
                  level, length, needed);
  if (offset > size || length > size - offset)
    return REFUSE(error, "is cut short, in level %d", level);
  bool overlaps = offset < KTX_LEVEL_INDEX + (size_t)image->levels * KTX_LEVEL_ENTRY_SIZE;
  for (int other = 0; other < level; other++)
    overlaps |= offset < image->offsets[other] + image->layer_strides[other] * layers &&
                image->offsets[other] < offset + length;
  if (overlaps) return REFUSE(error, "is damaged: level %d lies over other data", level);
  image->offsets[level] = offset;
  image->layer_strides[level] = layer_size(image, level);
  return true;
}

static bool open_ktx(fg_compressed_image *image, size_t size, fg_error *error) {
  static const char IDENTIFIER[] = "\xABKTX 20\xBB\r\n\x1A\n";
  const uint8_t *file = image->file;
  if (starts_with(file, size, "\xABKTX 11"))
    return REFUSE(error, "is a KTX 1 file; save it as KTX2 or DDS");
  if (!check_header_fits(size, KTX_LEVEL_INDEX, error)) return false;
  if (!starts_with(file, size, IDENTIFIER))
    return REFUSE(error, "is damaged: its header is not that of a KTX2 file");
  uint32_t faces = u32_at(file, KTX_FACES), layers = u32_at(file, KTX_LAYERS);
  if (faces != 1 && faces != CUBE_FACES)
    return REFUSE(error, "is damaged: its header gives %u faces", faces);
  header said = {.width = u32_at(file, KTX_WIDTH),
                 .height = u32_at(file, KTX_HEIGHT),
                 .levels = u32_at(file, KTX_LEVELS),
                 .layers = layers,
                 .is_volume = u32_at(file, KTX_DEPTH) > 0,
                 .is_cube = faces == CUBE_FACES,
                 .is_array = layers > 0};
  if (!read_ktx_format(image, error) || !take_header(image, &said, error) ||
      !check_header_fits(size, KTX_LEVEL_INDEX + (size_t)image->levels * KTX_LEVEL_ENTRY_SIZE,
                         error))
    return false;
  for (int level = 0; level < image->levels; level++)
    if (!read_ktx_level(image, level, size, error)) return false;
  return true;
}

bool fg_is_compressed_file(const void *file, size_t size) {
  return starts_with(file, size, "DDS ") || starts_with(file, size, "\xABKTX");
}

bool fg_compressed_open(fg_compressed_image *image, const void *file, size_t size,
                        fg_error *error) {
  *image = (fg_compressed_image){.file = file};
  return starts_with(file, size, "DDS ") ? open_dds(image, size, error)
                                         : open_ktx(image, size, error);
}

size_t fg_compressed_size(const fg_compressed_image *image, int levels) {
  size_t size = 0;
  for (int level = 0; level < levels; level++)
    size += layer_size(image, level) * (size_t)image->layers;
  return size;
}

void fg_compressed_copy(const fg_compressed_image *image, int levels, void *blocks) {
  uint8_t *to = blocks;
  for (int level = 0; level < levels; level++) {
    size_t size = layer_size(image, level);
    for (size_t layer = 0; layer < (size_t)image->layers; layer++, to += size)
      memcpy(to, image->file + image->offsets[level] + layer * image->layer_strides[level], size);
  }
}
