#include "assets/meshopt.h"

#include <meshoptimizer.h>
#include <string.h>

#include "base/array.h"
#include "base/symbols.h"

// clang-format off
#define FUNCTIONS(X) \
  X(meshopt_decodeVertexBuffer) \
  X(meshopt_decodeIndexBuffer) \
  X(meshopt_decodeIndexSequence) \
  X(meshopt_decodeFilterOct) \
  X(meshopt_decodeFilterQuat) \
  X(meshopt_decodeFilterExp)
// clang-format on

static struct { FUNCTIONS(FG_SYMBOL_MEMBER) } library;

static bool load_library(fg_error *error) {
#define ENTRY(name) FG_SYMBOL_ENTRY(library, name)
  const fg_symbol symbols[] = {FUNCTIONS(ENTRY)};
  fg_error cause;
  return fg_dlopen_symbols(FG_MESHOPT_LIBRARY, symbols, FG_COUNT(symbols), &cause) ||
         fg_fail(error, FG_UNAVAILABLE,
                 "models with EXT_meshopt_compression need meshoptimizer, which is not "
                 "installed: %s",
                 cause.message);
}

static bool same(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}

// The library asserts these rules of the extension, and does not report them.
static bool is_allowed(const fg_meshopt_view *view) {
  size_t stride = view->stride;
  if (same(view->mode, "ATTRIBUTES")) {
    if (same(view->filter, "OCTAHEDRAL")) return stride == 4 || stride == 8;
    if (same(view->filter, "QUATERNION")) return stride == 8;
    return (same(view->filter, "NONE") || same(view->filter, "EXPONENTIAL")) && stride > 0 &&
           stride <= 256 && stride % 4 == 0;
  }
  if (!same(view->filter, "NONE") || (stride != 2 && stride != 4)) return false;
  return same(view->mode, "INDICES") || (same(view->mode, "TRIANGLES") && view->count % 3 == 0);
}

bool fg_meshopt_decode(const fg_meshopt_view *view, void *decoded, fg_error *error) {
  size_t count = view->count, stride = view->stride;
  if (!is_allowed(view))
    return fg_fail(error, FG_INVALID, "its mode, filter, byteStride and count do not go together");
  if (!load_library(error)) return false;
  __typeof__(meshopt_decodeVertexBuffer) *decode = library.meshopt_decodeVertexBuffer;
  if (same(view->mode, "TRIANGLES")) decode = library.meshopt_decodeIndexBuffer;
  if (same(view->mode, "INDICES")) decode = library.meshopt_decodeIndexSequence;
  if (decode(decoded, count, stride, view->bytes, view->size) != 0)
    return fg_fail(error, FG_INVALID, "its data is damaged, or of a later version");
  if (same(view->filter, "OCTAHEDRAL")) library.meshopt_decodeFilterOct(decoded, count, stride);
  if (same(view->filter, "QUATERNION")) library.meshopt_decodeFilterQuat(decoded, count, stride);
  if (same(view->filter, "EXPONENTIAL")) library.meshopt_decodeFilterExp(decoded, count, stride);
  return true;
}
