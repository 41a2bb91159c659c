// Assimp itself, for the files that turn its scenes into models.
#pragma once

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/scene.h>
#include <math.h>

#include "assets/model.h"
#include "base/symbols.h"

// clang-format off
#define FG_ASSIMP_FUNCTIONS(X) \
  X(aiImportFileEx) \
  X(aiApplyPostProcessing) \
  X(aiReleaseImport) \
  X(aiGetErrorString) \
  X(aiGetMaterialFloatArray) \
  X(aiGetMaterialIntegerArray) \
  X(aiGetMaterialString)
// clang-format on

// Filled by the first import.
extern struct fg_assimp { FG_ASSIMP_FUNCTIONS(FG_SYMBOL_MEMBER) } fg_assimp;

// Each mesh of the scene is of triangles, of lines or of points alone. NULL on failure.
const struct aiScene *fg_import(const char *path, fg_model_reader read, void *context,
                                fg_error *error);

// `gltf` says that the file is glTF 1, whose faces have one side by default.
void fg_import_material(const struct aiScene *scene, const struct aiMaterial *from, bool gltf,
                        fg_model_material *material);

static inline float fg_decode_srgb(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : powf((encoded + 0.055F) / 1.055F, 2.4F);
}
