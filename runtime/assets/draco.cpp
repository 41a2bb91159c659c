// Draco has no C interface.
#include "draco.h"

#include <draco/compression/decode.h>

#include <cstring>

bool fg_draco_open(fg_draco *draco, const char *bytes, size_t size) try {
  *draco = {};
  draco::DecoderBuffer buffer;
  buffer.Init(bytes, size);
  auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) return false;
  draco::Mesh *mesh = std::move(decoded).value().release();
  *draco = {mesh, mesh->num_points(), size_t{3} * mesh->num_faces()};
  return true;
} catch (const std::exception &) { // a damaged count can ask for any amount of memory
  return false;
}

void fg_draco_close(fg_draco *draco) {
  delete static_cast<draco::Mesh *>(draco->mesh);
  *draco = {};
}

void fg_draco_indices(const fg_draco *draco, char *indices) {
  const auto *mesh = static_cast<draco::Mesh *>(draco->mesh);
  for (size_t i = 0; i < draco->index_count; i++) {
    uint32_t index = mesh->face(draco::FaceIndex(i / 3))[i % 3].value();
    std::memcpy(indices + i * sizeof index, &index, sizeof index);
  }
}

bool fg_draco_floats(const fg_draco *draco, uint32_t id, int components, bool normalized,
                     char *floats) {
  auto *mesh = static_cast<draco::Mesh *>(draco->mesh);
  int found = mesh->GetAttributeIdByUniqueId(id);
  if (found < 0) return false;
  draco::PointAttribute *attribute = mesh->attribute(found);
  attribute->set_normalized(normalized);
  size_t size = components * sizeof(float);
  for (size_t i = 0; i < draco->vertex_count; i++) {
    float values[4];
    auto index = attribute->mapped_index(draco::PointIndex(i));
    if (index.value() >= attribute->size() || !attribute->ConvertValue(index, components, values))
      return false;
    std::memcpy(floats + i * size, values, size);
  }
  return true;
}
