#include "assets/vertices.h"

#include <math.h>
#include <string.h>

size_t fg_component_size(fg_component_type type) {
  if (type == FG_COMPONENT_I8 || type == FG_COMPONENT_U8) return 1;
  if (type == FG_COMPONENT_I16 || type == FG_COMPONENT_U16) return 2;
  if (type == FG_COMPONENT_U32 || type == FG_COMPONENT_F32) return 4;
  return 0;
}

static uint32_t load_bits(const char *at, size_t size) {
  uint32_t bits = 0;
  for (size_t i = 0; i < size; i++)
    bits |= (uint32_t)(uint8_t)at[i] << (8 * i);
  return bits;
}

static float to_float(uint32_t bits, const fg_accessor *accessor) {
  float value = (float)bits, largest = (float)UINT32_MAX;
  switch (accessor->type) {
  case FG_COMPONENT_F32:
    memcpy(&value, &bits, sizeof value);
    return value;
  case FG_COMPONENT_I8:
    value = (int8_t)bits, largest = INT8_MAX;
    break;
  case FG_COMPONENT_I16:
    value = (int16_t)bits, largest = INT16_MAX;
    break;
  case FG_COMPONENT_U8:
    largest = UINT8_MAX;
    break;
  case FG_COMPONENT_U16:
    largest = UINT16_MAX;
    break;
  case FG_COMPONENT_U32:
    break;
  }
  return accessor->normalized ? fmaxf(value / largest, -1) : value;
}

void fg_accessor_integers(const fg_accessor *accessor, char *integers) {
  size_t size = fg_component_size(accessor->type);
  for (size_t i = 0; i < accessor->count; i++)
    for (size_t c = 0; c < accessor->components; c++, integers += sizeof(uint32_t)) {
      uint32_t bits = load_bits(accessor->first + i * accessor->stride + c * size, size);
      memcpy(integers, &bits, sizeof bits);
    }
}

void fg_accessor_floats(const fg_accessor *accessor, char *floats) {
  fg_accessor_integers(accessor, floats);
  for (size_t i = 0; i < accessor->count * accessor->components; i++, floats += sizeof(float)) {
    uint32_t bits;
    memcpy(&bits, floats, sizeof bits);
    float value = to_float(bits, accessor);
    memcpy(floats, &value, sizeof value);
  }
}

size_t fg_list_length(fg_gltf_mode mode, size_t count) {
  if (mode == FG_GLTF_POINTS) return count;
  if (count < 2) return 0;
  if (mode == FG_GLTF_LINES) return count - count % 2;
  if (mode == FG_GLTF_LINE_LOOP) return 2 * count;
  if (mode == FG_GLTF_LINE_STRIP) return 2 * (count - 1);
  if (mode == FG_GLTF_TRIANGLES) return count - count % 3;
  return 3 * (count - 2);
}

// Which of the mode's `count` indices stands at this place of the list.
static size_t source_of(fg_gltf_mode mode, size_t place, size_t count) {
  size_t triangle = place / 3, corner = place % 3;
  if (mode == FG_GLTF_LINE_LOOP || mode == FG_GLTF_LINE_STRIP) return (place + 1) / 2 % count;
  if (mode == FG_GLTF_TRIANGLE_FAN) return corner == 0 ? 0 : triangle + corner;
  if (mode != FG_GLTF_TRIANGLE_STRIP) return place;
  bool reversed = triangle % 2 == 1 && corner < 2; // every other one, so that all face one way
  return triangle + (reversed ? 1 - corner : corner);
}

bool fg_list_indices(fg_gltf_mode mode, const char *indices, size_t count, size_t vertex_count,
                     char *list) {
  size_t length = fg_list_length(mode, count);
  for (size_t place = 0; place < length; place++) {
    size_t source = source_of(mode, place, count);
    uint32_t index = (uint32_t)source;
    if (indices) memcpy(&index, indices + source * sizeof index, sizeof index);
    if (index >= vertex_count) return false;
    memcpy(list + place * sizeof index, &index, sizeof index);
  }
  return true;
}

void fg_transform_uvs(const char *uvs, size_t count, const float rows[6], char *transformed) {
  for (size_t i = 0; i < count; i++) {
    float from[2];
    memcpy(from, uvs + i * sizeof from, sizeof from);
    const float to[2] = {rows[0] * from[0] + rows[1] * from[1] + rows[2],
                         rows[3] * from[0] + rows[4] * from[1] + rows[5]};
    memcpy(transformed + i * sizeof to, to, sizeof to);
  }
}

bool fg_bounds_add(fg_bounds *bounds, const void *positions, size_t count, const float matrix[16]) {
  for (size_t i = 0; i < count; i++) {
    float at[3];
    memcpy(at, (const char *)positions + i * sizeof at, sizeof at);
    for (int axis = 0; axis < 3; axis++) {
      const float *row = matrix + axis;
      float value = row[0] * at[0] + row[4] * at[1] + row[8] * at[2] + row[12];
      if (!isfinite(value)) return false;
      if (value < bounds->low[axis]) bounds->low[axis] = value;
      if (value > bounds->high[axis]) bounds->high[axis] = value;
    }
  }
  return true;
}
