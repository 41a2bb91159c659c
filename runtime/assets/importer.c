// Loads Assimp, and has it read every file through the caller.
#include "assets/importer.h"

#include <assimp/cfileio.h>
#include <assimp/postprocess.h>
#include <stdlib.h>
#include <string.h>

struct fg_assimp fg_assimp;

typedef struct file_system {
  struct aiFileIO io;
  fg_model_reader read;
  void *context;
} file_system;

typedef struct open_file {
  struct aiFile file;
  const char *bytes;
  size_t size, at;
} open_file;

static size_t read_items(struct aiFile *file, char *to, size_t item_size, size_t count) {
  open_file *from = (open_file *)file;
  if (item_size == 0) return 0;
  size_t left = from->size - from->at;
  // As fread does, it copies a last item that is only partly there.
  size_t size = count <= left / item_size ? item_size * count : left;
  memcpy(to, from->bytes + from->at, size);
  from->at += size;
  return size / item_size;
}

static size_t tell(struct aiFile *file) {
  return ((open_file *)file)->at;
}

static size_t size_of(struct aiFile *file) {
  return ((open_file *)file)->size;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  open_file *from = (open_file *)file;
  size_t at = offset;
  if (origin == aiOrigin_CUR) at += from->at;
  if (origin == aiOrigin_END) at += from->size;
  if (at > from->size) return aiReturn_FAILURE;
  from->at = at;
  return aiReturn_SUCCESS;
}

static void flush(struct aiFile *file) {
  (void)file;
}

static struct aiFile *open_path(struct aiFileIO *io, const char *path, const char *mode) {
  const file_system *system = (file_system *)io;
  size_t size = 0;
  if (mode[0] != 'r') return NULL;
  const char *bytes = system->read(system->context, path, &size);
  if (!bytes) return NULL;
  open_file *opened = malloc(sizeof *opened);
  if (!opened) return NULL;
  *opened = (open_file){.file = {.ReadProc = read_items,
                                 .TellProc = tell,
                                 .FileSizeProc = size_of,
                                 .SeekProc = seek,
                                 .FlushProc = flush},
                        .bytes = bytes,
                        .size = size};
  return &opened->file;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
  (void)io;
  free(file);
}

static bool load_library(fg_error *error) {
#define ENTRY(name) FG_SYMBOL_ENTRY(fg_assimp, name)
  const fg_symbol symbols[] = {FG_ASSIMP_FUNCTIONS(ENTRY)};
  fg_error cause;
  return fg_dlopen_symbols(FG_ASSIMP_LIBRARY, symbols, FG_COUNT(symbols), &cause) ||
         fg_fail(error, FG_UNAVAILABLE, "models need Assimp, which is not installed: %s",
                 cause.message);
}

// Assimp's later steps trust every index.
static bool has_valid_faces(const struct aiMesh *mesh) {
  for (unsigned face = 0; face < mesh->mNumFaces; face++) {
    if (!mesh->mFaces || mesh->mFaces[face].mNumIndices == 0) return false;
    for (unsigned i = 0; i < mesh->mFaces[face].mNumIndices; i++)
      if (mesh->mFaces[face].mIndices[i] >= mesh->mNumVertices) return false;
  }
  return true;
}

const struct aiScene *fg_import(const char *path, fg_model_reader read, void *context,
                                fg_error *error) {
  if (!load_library(error)) return NULL;
  file_system system = {{open_path, close_file, NULL}, read, context};
  const struct aiScene *scene = fg_assimp.aiImportFileEx(path, 0, &system.io);
  if (!scene) {
    fg_fail(error, FG_INVALID, "%s", fg_assimp.aiGetErrorString());
    return NULL;
  }
  bool has_faces = false;
  for (unsigned i = 0; i < scene->mNumMeshes; i++) {
    has_faces |= scene->mMeshes[i]->mNumFaces > 0;
    if (has_valid_faces(scene->mMeshes[i])) continue;
    fg_assimp.aiReleaseImport(scene);
    fg_fail(error, FG_INVALID, "a face is empty, or names a vertex that is not there");
    return NULL;
  }
  // These steps would drop a cloud of points. A failed one releases the scene.
  if (has_faces)
    scene = fg_assimp.aiApplyPostProcessing(scene, aiProcess_Triangulate | aiProcess_SortByPType |
                                                       aiProcess_JoinIdenticalVertices |
                                                       aiProcess_GenUVCoords);
  if (!scene) fg_fail(error, FG_INVALID, "its faces cannot be made into triangles");
  return scene;
}
