// Flattens an imported scene into meshes, and the parts that place them.
#include <cglm/cglm.h>
#include <stdlib.h>
#include <string.h>

#include "assets/importer.h"
#include "assets/vertices.h"

enum { MAX_PARTS = 1000000 };

static const void *find_metadata(const struct aiScene *scene, const char *key,
                                 enum aiMetadataType type) {
  const struct aiMetadata *data = scene->mMetaData;
  for (unsigned i = 0; data && i < data->mNumProperties; i++)
    if (data->mValues[i].mType == type && strcmp(data->mKeys[i].data, key) == 0)
      return data->mValues[i].mData;
  return NULL;
}

// Only version 1 comes here. Its colours are linear.
static bool is_gltf(const struct aiScene *scene) {
  const struct aiString *format = find_metadata(scene, "SourceAsset_Format", AI_AISTRING);
  return format && strstr(format->data, "glTF");
}

static bool copy_indices(const struct aiMesh *from, fg_model_mesh *mesh) {
  if (!from->mNumFaces) return true;
  size_t corners = from->mFaces[0].mNumIndices;
  mesh->primitive = FG_TRIANGLES;
  if (corners == 1) mesh->primitive = FG_POINTS;
  if (corners == 2) mesh->primitive = FG_LINES;
  mesh->indices = malloc(from->mNumFaces * corners * sizeof(uint32_t));
  for (unsigned face = 0; mesh->indices && face < from->mNumFaces; face++) {
    if (from->mFaces[face].mNumIndices != corners || corners > 3) continue;
    memcpy(mesh->indices + mesh->index_count, from->mFaces[face].mIndices,
           corners * sizeof(uint32_t));
    mesh->index_count += corners;
  }
  return mesh->indices != NULL;
}

static bool copy_uvs(const struct aiMesh *from, const fg_model_material *material,
                     fg_model_mesh *mesh) {
  unsigned set = material->uv_set;
  if (set >= AI_MAX_NUMBER_OF_TEXTURECOORDS || !from->mTextureCoords[set]) set = 0;
  const struct aiVector3D *uvs = from->mTextureCoords[set];
  if (!uvs) return true;
  mesh->uvs = malloc(mesh->vertex_count * 2 * sizeof(float));
  for (size_t i = 0; mesh->uvs && i < mesh->vertex_count; i++)
    for (int axis = 0; axis < 2; axis++) {
      const float *row = material->uv_transform[axis];
      mesh->uvs[2 * i + axis] = row[0] * uvs[i].x + row[1] * uvs[i].y + row[2];
    }
  return mesh->uvs != NULL;
}

static bool copy_colors(const struct aiMesh *from, bool linear, fg_model_mesh *mesh) {
  if (!from->mColors[0]) return true;
  mesh->colors = malloc(mesh->vertex_count * 3 * sizeof(float));
  for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
    const struct aiColor4D *color = &from->mColors[0][i];
    const float channels[3] = {color->r, color->g, color->b};
    for (int c = 0; c < 3; c++)
      mesh->colors[3 * i + c] = linear ? channels[c] : fg_decode_srgb(channels[c]);
  }
  return mesh->colors != NULL;
}

static bool add_mesh(fg_model *model, const struct aiMesh *from, bool gltf, fg_error *error) {
  if (from->mMaterialIndex >= model->materials.count)
    return fg_fail(error, FG_INVALID, "a mesh names a material that is not there");
  fg_model_mesh empty = {.primitive = FG_POINTS,
                         .material = from->mMaterialIndex,
                         .vertex_count = from->mVertices ? from->mNumVertices : 0,
                         .positions = (const float *)from->mVertices,
                         .normals = (const float *)from->mNormals};
  if (!FG_PUSH(model->meshes, empty)) return fg_fail_memory(error);
  fg_model_mesh *mesh = &model->meshes.items[model->meshes.count - 1];
  if (!mesh->vertex_count) return true;
  for (size_t i = 0; i < mesh->vertex_count * 3; i++)
    if (!isfinite(mesh->positions[i]))
      return fg_fail(error, FG_INVALID, "a vertex's position is infinite, or not a number");
  bool copied = copy_indices(from, mesh) &&
                copy_uvs(from, &model->materials.items[mesh->material], mesh) &&
                copy_colors(from, gltf, mesh);
  return copied || fg_fail_memory(error);
}

static bool add_part(fg_model *model, size_t index, mat4 matrix, fg_error *error) {
  if (index >= model->meshes.count)
    return fg_fail(error, FG_INVALID, "a node names a mesh that is not there");
  if (model->parts.count == MAX_PARTS)
    return fg_fail(error, FG_INVALID, "it has more than the limit of %d parts", MAX_PARTS);
  const fg_model_mesh *mesh = &model->meshes.items[index];
  if (!mesh->vertex_count) return true;
  if (!fg_bounds_add(&model->bounds, mesh->positions, mesh->vertex_count, (const float *)matrix))
    return fg_fail(error, FG_INVALID, "a node's transform is infinite, or not a number");
  fg_model_part part = {.mesh = index};
  memcpy(part.matrix, matrix, sizeof part.matrix);
  return FG_PUSH(model->parts, part) || fg_fail_memory(error);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than Assimp has already gone
static bool add_node(fg_model *model, const struct aiNode *node, mat4 parent, fg_error *error) {
  mat4 matrix;
  memcpy(matrix, &node->mTransformation, sizeof matrix);
  glm_mat4_transpose(matrix);
  matrix[0][3] = matrix[1][3] = matrix[2][3] = 0;
  matrix[3][3] = 1;
  glm_mat4_mul(parent, matrix, matrix);
  for (unsigned i = 0; i < node->mNumMeshes; i++)
    if (!add_part(model, node->mMeshes[i], matrix, error)) return false;
  for (unsigned i = 0; i < node->mNumChildren; i++)
    if (!add_node(model, node->mChildren[i], matrix, error)) return false;
  return true;
}

// An FBX file says which axis is up. An Assimp that acts on it does so at the root.
static void stand_upright(const struct aiScene *scene, mat4 turn) {
  const int32_t *axis = find_metadata(scene, "UpAxis", AI_INT32);
  const int32_t *sign = find_metadata(scene, "UpAxisSign", AI_INT32);
  const struct aiMatrix4x4 *root = &scene->mRootNode->mTransformation;
  glm_mat4_identity(turn);
  if (axis && *axis == 2 && root->b3 == 0)
    glm_rotate_x(turn, sign && *sign < 0 ? GLM_PI_2f : -GLM_PI_2f, turn);
}

bool fg_model_open(fg_model *model, const char *path, fg_model_reader read, void *context,
                   fg_error *error) {
  *model = (fg_model){.bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}}};
  const struct aiScene *scene = model->scene = fg_import(path, read, context, error);
  if (!scene) return false;
  bool gltf = is_gltf(scene);
  if (!FG_RESERVE(model->materials, scene->mNumMaterials)) return fg_fail_memory(error);
  for (unsigned i = 0; i < scene->mNumMaterials; i++)
    fg_import_material(scene, scene->mMaterials[i], gltf,
                       &model->materials.items[model->materials.count++]);
  for (unsigned i = 0; i < scene->mNumMeshes; i++)
    if (!add_mesh(model, scene->mMeshes[i], gltf, error)) return false;
  if (scene->mRootNode) {
    mat4 turn;
    stand_upright(scene, turn);
    if (!add_node(model, scene->mRootNode, turn, error)) return false;
  }
  return model->parts.count > 0 || fg_fail(error, FG_INVALID, "it holds nothing to draw");
}

void fg_model_close(fg_model *model) {
  for (size_t i = 0; i < model->meshes.count; i++) {
    free(model->meshes.items[i].uvs);
    free(model->meshes.items[i].colors);
    free(model->meshes.items[i].indices);
  }
  free(model->materials.items);
  free(model->meshes.items);
  free(model->parts.items);
  if (model->scene) fg_assimp.aiReleaseImport(model->scene);
  *model = (fg_model){0};
}
