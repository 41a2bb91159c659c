// Changes to the types of textures and images. All calls are inlined by now, so each use of one
// leads straight back to its variable.
#include <string.h>

#include "shader/linker.h"

// Operands of OpTypeImage.
enum { IMAGE_DEPTH = 2, IMAGE_SAMPLED = 5, IMAGE_FORMAT = 6, IMAGE_OPERANDS = 7 };
enum { FOR_SAMPLING = 1, FOR_STORAGE = 2 };

fg_instruction *fg_root_variable(const fg_module *module, uint32_t id) {
  fg_instruction *at = fg_module_get(module, id);
  while (fg_is_access_chain(at) || at->op == SpvOpLoad || at->op == SpvOpSampledImage ||
         at->op == SpvOpImage || at->op == SpvOpCopyObject)
    at = fg_module_get(module, at->operands[0]);
  return at;
}

// Whether the variable is the first operand of any instruction from `first` to `last`.
static bool is_used_by(const fg_module *module, const fg_instruction *variable, SpvOp first,
                       SpvOp last) {
  FG_EACH_INSTRUCTION (at, module)
    if (at->op >= first && at->op <= last && fg_root_variable(module, at->operands[0]) == variable)
      return true;
  return false;
}

static const fg_instruction *image_of(const fg_module *module, const fg_instruction *variable,
                                      uint32_t purpose) {
  const fg_instruction *type = fg_type_pointee(module, variable);
  if (type->op == SpvOpTypeArray) type = fg_type_element(module, type);
  return type->op == SpvOpTypeImage && type->operands[IMAGE_SAMPLED] == purpose ? type : NULL;
}

static uint32_t changed_image(fg_module *module, const fg_instruction *image, int operand,
                              uint32_t value) {
  uint32_t operands[IMAGE_OPERANDS];
  memcpy(operands, image->operands, sizeof operands);
  operands[operand] = value;
  return fg_module_declare(module, SpvOpTypeImage, 0, operands, IMAGE_OPERANDS);
}

// Gives the variable, or each of its elements, another type. So too all that is loaded from it.
static void retype_elements(fg_module *module, const fg_instruction *variable, uint32_t element) {
  uint32_t id = variable->id, whole = element;
  const fg_instruction *old = fg_type_pointee(module, variable);
  if (old->op == SpvOpTypeArray)
    whole = fg_module_declare(module, SpvOpTypeArray, 0, FG_OPERANDS(element, old->operands[1]));
  uint32_t pointer = fg_module_declare(module, SpvOpTypePointer, 0,
                                       FG_OPERANDS(SpvStorageClassUniformConstant, element));
  FG_EACH_INSTRUCTION (at, module) {
    if (!at->id || at == variable || fg_root_variable(module, at->id) != variable) continue;
    bool is_pointer = fg_module_get(module, at->type)->op == SpvOpTypePointer;
    at->type = is_pointer ? pointer : element;
  }
  fg_module_retype(module, id, SpvStorageClassUniformConstant, whole);
}

// Instructions that take an image with no sampler.
static bool takes_bare_image(SpvOp op) {
  return op == SpvOpImageFetch || op == SpvOpImageQuerySizeLod || op == SpvOpImageQuerySize ||
         op == SpvOpImageQueryLevels || op == SpvOpImageQuerySamples;
}

static void combine(fg_module *module, const fg_instruction *variable,
                    const fg_instruction *image) {
  bool compares = is_used_by(module, variable, SpvOpImageSampleDrefImplicitLod,
                             SpvOpImageSampleDrefExplicitLod) ||
                  is_used_by(module, variable, SpvOpImageSampleProjDrefImplicitLod,
                             SpvOpImageSampleProjDrefExplicitLod) ||
                  is_used_by(module, variable, SpvOpImageDrefGather, SpvOpImageDrefGather);
  uint32_t bare = changed_image(module, image, IMAGE_DEPTH, compares);
  uint32_t id = variable->id;
  retype_elements(module, variable,
                  fg_module_declare(module, SpvOpTypeSampledImage, 0, FG_OPERANDS(bare)));
  FG_EACH_INSTRUCTION (at, module) {
    bool converts = at->op == SpvOpSampledImage || at->op == SpvOpImage;
    if (!converts && !takes_bare_image(at->op)) continue;
    if (fg_root_variable(module, at->operands[0])->id != id) continue;
    if (converts) {
      at->op = SpvOpCopyObject;
      at->count = 1;
    } else {
      at->operands[0] = fg_module_compute(module, at, SpvOpImage, bare, at->operands, 1);
    }
  }
}

bool fg_combine_samplers(fg_unit *unit) {
  bool changed = false;
  FG_EACH_VARIABLE (at, &unit->module, SpvStorageClassUniformConstant) {
    const fg_instruction *image = image_of(&unit->module, at, FOR_SAMPLING);
    if (!image) continue;
    combine(&unit->module, at, image);
    changed = true;
  }
  return changed;
}

void fg_unformat_images(fg_unit *unit, const fg_link_target *target) {
  fg_module *module = &unit->module;
  FG_EACH_VARIABLE (at, module, SpvStorageClassUniformConstant) {
    const fg_instruction *image = image_of(module, at, FOR_STORAGE);
    if (!image || is_used_by(module, at, SpvOpImageRead, SpvOpImageRead) ||
        is_used_by(module, at, SpvOpImageTexelPointer, SpvOpImageTexelPointer))
      continue;
    if (image->operands[IMAGE_FORMAT] == SpvImageFormatUnknown || !target->unformatted_writes)
      continue;
    fg_module_require(module, SpvCapabilityStorageImageWriteWithoutFormat);
    fg_module_flag(module, at->id, SpvDecorationNonReadable);
    retype_elements(module, at, changed_image(module, image, IMAGE_FORMAT, SpvImageFormatUnknown));
  }
}
