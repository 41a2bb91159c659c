// NOLINTBEGIN(misc-no-recursion): types nest, and the validator limits how deeply
#include "shader/types.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const fg_instruction *fg_type_pointee(const fg_module *module, const fg_instruction *pointer) {
  return fg_module_get(module, fg_module_get(module, pointer->type)->operands[1]);
}

const fg_instruction *fg_type_element(const fg_module *module, const fg_instruction *type) {
  return fg_module_get(module, type->operands[0]);
}

bool fg_type_is_array(const fg_instruction *type) {
  return type->op == SpvOpTypeArray || type->op == SpvOpTypeRuntimeArray;
}

uint32_t fg_type_length(const fg_module *module, const fg_instruction *array) {
  if (array->op != SpvOpTypeArray) return 1;
  const fg_instruction *length = fg_module_get(module, array->operands[1]);
  return length->op == SpvOpConstant || length->op == SpvOpSpecConstant ? length->operands[0] : 1;
}

const fg_instruction *fg_type_innermost(const fg_module *module, const fg_instruction *type) {
  while (fg_type_is_array(type))
    type = fg_type_element(module, type);
  return type;
}

typedef struct scalar_words {
  const char *name, *prefix;
} scalar_words;

static scalar_words words_for(const fg_instruction *scalar) {
  if (scalar->op == SpvOpTypeBool) return (scalar_words){"bool", "b"};
  if (scalar->op != SpvOpTypeFloat && scalar->op != SpvOpTypeInt) return (scalar_words){"?", "?"};
  static const scalar_words WORDS[3][4] = {
      {{"?", "?"}, {"float16_t", "f16"}, {"float", ""}, {"double", "d"}},
      {{"uint8_t", "u8"}, {"uint16_t", "u16"}, {"uint", "u"}, {"uint64_t", "u64"}},
      {{"int8_t", "i8"}, {"int16_t", "i16"}, {"int", "i"}, {"int64_t", "i64"}}};
  uint32_t bits = scalar->operands[0];
  int family = scalar->op == SpvOpTypeFloat ? 0 : 1 + (scalar->operands[1] != 0);
  return WORDS[family][(bits > 8) + (bits > 16) + (bits > 32)];
}

static void name_image(const fg_module *module, const fg_instruction *image, bool sampled,
                       char name[FG_TYPE_NAME]) {
  static const char *const DIMENSIONS[] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer", "Subpass"};
  const uint32_t *is = image->operands; // type, dimension, depth, arrayed, multisampled, sampled
  snprintf(name, FG_TYPE_NAME, "%s%s%s%s%s%s", words_for(fg_type_element(module, image)).prefix,
           sampled || is[5] == 1 ? "sampler" : "image",
           is[1] < FG_COUNT(DIMENSIONS) ? DIMENSIONS[is[1]] : "?", is[4] ? "MS" : "",
           is[3] ? "Array" : "", sampled && is[2] == 1 ? "Shadow" : "");
}

void fg_type_name(const fg_module *module, const fg_instruction *type, char name[FG_TYPE_NAME]) {
  if (type->op == SpvOpTypeSampledImage) {
    name_image(module, fg_type_element(module, type), true, name);
  } else if (type->op == SpvOpTypeImage) {
    name_image(module, type, false, name);
  } else if (type->op == SpvOpTypeVector) {
    snprintf(name, FG_TYPE_NAME, "%svec%u", words_for(fg_type_element(module, type)).prefix,
             type->operands[1]);
  } else if (type->op == SpvOpTypeMatrix) {
    const fg_instruction *column = fg_type_element(module, type);
    uint32_t columns = type->operands[1], rows = column->operands[1];
    snprintf(name, FG_TYPE_NAME, columns == rows ? "%smat%u" : "%smat%ux%u",
             words_for(fg_type_element(module, column)).prefix, columns, rows);
  } else {
    snprintf(name, FG_TYPE_NAME, "%s", words_for(type).name);
  }
}

// By SpvImageFormat.
static const char *const FORMATS[] = {NULL,        "rgba32f",      "rgba16f",
                                      "r32f",      "rgba8",        "rgba8_snorm",
                                      "rg32f",     "rg16f",        "r11f_g11f_b10f",
                                      "r16f",      "rgba16",       "rgb10_a2",
                                      "rg16",      "rg8",          "r16",
                                      "r8",        "rgba16_snorm", "rg16_snorm",
                                      "rg8_snorm", "r16_snorm",    "r8_snorm",
                                      "rgba32i",   "rgba16i",      "rgba8i",
                                      "r32i",      "rg32i",        "rg16i",
                                      "rg8i",      "r16i",         "r8i",
                                      "rgba32ui",  "rgba16ui",     "rgba8ui",
                                      "r32ui",     "rgb10_a2ui",   "rg32ui",
                                      "rg16ui",    "rg8ui",        "r16ui",
                                      "r8ui"};

const char *fg_type_image_format(const fg_instruction *image) {
  uint32_t format = image->operands[6];
  return format < FG_COUNT(FORMATS) ? FORMATS[format] : NULL;
}

__attribute__((format(printf, 2, 3))) static void append(char text[FG_LONG_NAME],
                                                         const char *format, ...) {
  size_t length = strlen(text);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text + length, FG_LONG_NAME - length, format, arguments);
  va_end(arguments);
}

static void describe(const fg_module *module, const fg_instruction *type, bool with_layout,
                     char text[FG_LONG_NAME]) {
  const fg_instruction *inner = fg_type_innermost(module, type);
  if (inner->op == SpvOpTypeStruct) {
    append(text, "{");
    for (uint32_t i = 0; i < inner->count && strlen(text) + 1 < FG_LONG_NAME; i++) {
      append(text, "%s", i ? ", " : "");
      describe(module, fg_module_get(module, inner->operands[i]), with_layout, text);
      if (with_layout)
        append(text, " at %u", fg_module_number(module, inner->id, i, SpvDecorationOffset));
    }
    append(text, "}");
  } else {
    char name[FG_TYPE_NAME];
    fg_type_name(module, inner, name);
    append(text, "%s", name);
  }
  for (; type != inner; type = fg_type_element(module, type)) {
    append(text, "[%u]", fg_type_length(module, type));
    if (with_layout)
      append(text, " of stride %u",
             fg_module_number(module, type->id, FG_WHOLE, SpvDecorationArrayStride));
  }
}

void fg_type_describe(const fg_module *module, const fg_instruction *type, bool with_layout,
                      char text[FG_LONG_NAME]) {
  text[0] = 0;
  describe(module, type, with_layout, text);
}

// Adds up `measure` over the scalars and vectors of a type.
static size_t total(const fg_module *module, const fg_instruction *type,
                    size_t (*measure)(size_t bytes)) {
  if (fg_type_is_array(type))
    return fg_type_length(module, type) * total(module, fg_type_element(module, type), measure);
  if (type->op == SpvOpTypeMatrix)
    return type->operands[1] * total(module, fg_type_element(module, type), measure);
  if (type->op == SpvOpTypeStruct) {
    size_t sum = 0;
    for (uint32_t i = 0; i < type->count; i++)
      sum += total(module, fg_module_get(module, type->operands[i]), measure);
    return sum;
  }
  bool is_vector = type->op == SpvOpTypeVector;
  const fg_instruction *scalar = is_vector ? fg_type_element(module, type) : type;
  bool is_number = scalar->op == SpvOpTypeFloat || scalar->op == SpvOpTypeInt;
  size_t bytes = is_number ? scalar->operands[0] / 8 : 4;
  return measure(is_vector ? bytes * type->operands[1] : bytes);
}

static size_t in_locations(size_t bytes) {
  return (bytes + 15) / 16;
}

static size_t in_bytes(size_t bytes) {
  return bytes;
}

uint32_t fg_type_locations(const fg_module *module, const fg_instruction *type) {
  return (uint32_t)total(module, type, in_locations);
}

size_t fg_type_packed_size(const fg_module *module, const fg_instruction *type) {
  return total(module, type, in_bytes);
}

size_t fg_type_member_size(const fg_module *module, const fg_instruction *structure,
                           uint32_t member) {
  const fg_instruction *type = fg_module_get(module, structure->operands[member]);
  if (fg_type_is_array(type))
    return (size_t)fg_type_length(module, type) *
           fg_module_number(module, type->id, FG_WHOLE, SpvDecorationArrayStride);
  if (type->op == SpvOpTypeStruct) return fg_type_struct_size(module, type);
  if (type->op != SpvOpTypeMatrix) return fg_type_packed_size(module, type);
  bool by_rows = fg_module_decoration(module, structure->id, member, SpvDecorationRowMajor);
  size_t vectors = by_rows ? fg_type_element(module, type)->operands[1] : type->operands[1];
  return vectors * fg_module_number(module, structure->id, member, SpvDecorationMatrixStride);
}

size_t fg_type_struct_size(const fg_module *module, const fg_instruction *structure) {
  size_t size = 0;
  for (uint32_t i = 0; i < structure->count; i++) {
    size_t end = fg_module_number(module, structure->id, i, SpvDecorationOffset) +
                 fg_type_member_size(module, structure, i);
    if (end > size) size = end;
  }
  return size;
}
// NOLINTEND(misc-no-recursion)
