// A mesh in Draco's format, as KHR_draco_mesh_compression holds it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fg_draco {
  void *mesh;
  size_t vertex_count, index_count;
} fg_draco;

// False if the data is damaged. Close it either way.
bool fg_draco_open(fg_draco *draco, const char *bytes, size_t size);
void fg_draco_close(fg_draco *draco);

// Writes index_count uint32_t, three for each triangle.
void fg_draco_indices(const fg_draco *draco, char *indices);

// Writes `components` floats, at most 4, for each vertex. False if there is no such attribute.
bool fg_draco_floats(const fg_draco *draco, uint32_t id, int components, bool normalized,
                     char *floats);

#ifdef __cplusplus
}
#endif
