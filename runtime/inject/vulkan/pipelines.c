#include "inject/vulkan/pipelines.h"

#include <string.h>

#include "inject/reporting.h"
#include "inject/vulkan/spirv.h"
#include "inject/vulkan/variants.h"

// From the SPIR-V specification.
enum { OP_NAME = 5, OP_MEMBER_NAME = 6, OP_FUNCTION = 54, OP_VARIABLE = 59 };
enum { UNIFORM_CONSTANT = 0, UNIFORM = 2, PUSH_CONSTANT = 9, STORAGE_BUFFER = 12 };
enum { MOST_UNIFORMS = 256 };

static void add_names(fg_vk_code *code, const char *names, size_t size) {
  if (size == 0 || !FG_RESERVE(code->uniforms, code->uniforms.count + size)) return;
  memcpy(code->uniforms.items + code->uniforms.count, names, size);
  code->uniforms.count += size;
}

// The next instruction before the first function, or NULL.
static const uint32_t *next_declaration(fg_spirv_words *module) {
  const uint32_t *instruction = fg_spirv_next(module);
  return instruction && fg_spirv_opcode(instruction) != OP_FUNCTION ? instruction : NULL;
}

static void add_name_at(fg_vk_code *code, const uint32_t *instruction, size_t first_word) {
  size_t length = fg_spirv_length(instruction);
  if (length <= first_word) return;
  const char *name = (const char *)&instruction[first_word];
  size_t room = (length - first_word) * sizeof(uint32_t), size = strnlen(name, room);
  if (size > 0 && size < room && strncmp(name, "gl_", 3) != 0) add_names(code, name, size + 1);
}

static bool is_uniform(uint32_t storage) {
  return storage == UNIFORM_CONSTANT || storage == UNIFORM || storage == PUSH_CONSTANT ||
         storage == STORAGE_BUFFER;
}

// Adds the names of uniforms and of the members of blocks, unless the module was stripped of them.
static void read_module(fg_vk_code *code, const VkShaderModuleCreateInfo *info) {
  code->hash = fg_hash(code->hash, info->pCode, info->codeSize);
  size_t count = info->codeSize / sizeof(uint32_t), found = 0;
  if (count < FG_SPIRV_HEADER_WORDS) return;
  const fg_spirv_words whole = {info->pCode + FG_SPIRV_HEADER_WORDS, info->pCode + count};
  uint32_t uniforms[MOST_UNIFORMS];
  fg_spirv_words module = whole;
  for (const uint32_t *op; found < MOST_UNIFORMS && (op = next_declaration(&module));)
    if (fg_spirv_opcode(op) == OP_VARIABLE && fg_spirv_length(op) >= 4 && is_uniform(op[3]))
      uniforms[found++] = op[2];
  module = whole;
  for (const uint32_t *op; (op = next_declaration(&module));) {
    if (fg_spirv_opcode(op) == OP_MEMBER_NAME) add_name_at(code, op, 3);
    for (size_t i = 0; fg_spirv_opcode(op) == OP_NAME && fg_spirv_length(op) > 2 && i < found; i++)
      if (uniforms[i] == op[1]) add_name_at(code, op, 2);
  }
}

void fg_vk_add_module(fg_vk_device *device, VkShaderModule module,
                      const VkShaderModuleCreateInfo *info) {
  fg_vk_object *added = fg_vk_add_object(device, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)module);
  if (!added) return;
  added->code.hash = FG_HASH_START;
  read_module(&added->code, info);
  added->spirv = fg_vk_keep_module(info);
}

// A module, or a library of stages.
static void add_code_of(fg_vk_object *pipeline, const fg_vk_object *part) {
  pipeline->code.hash = fg_hash(pipeline->code.hash, &part->code.hash, sizeof part->code.hash);
  add_names(&pipeline->code, part->code.uniforms.items, part->code.uniforms.count);
  if (part->label[0]) memcpy(pipeline->label, part->label, sizeof pipeline->label);
}

static void add_stage(const fg_vk_device *device, fg_vk_object *pipeline,
                      const VkPipelineShaderStageCreateInfo *stage) {
  const fg_vk_object *module =
      fg_vk_find_object(device, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)stage->module);
  const VkShaderModuleCreateInfo *given =
      fg_vk_find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (module)
    add_code_of(pipeline, module);
  else if (given)
    read_module(&pipeline->code, given);
  pipeline->code.hash = fg_hash(pipeline->code.hash, stage->pName, strlen(stage->pName));
  fg_vk_keep_stage(device, pipeline, stage);
}

static fg_vk_object *add_pipeline(fg_vk_device *device, VkPipeline handle) {
  fg_vk_object *added =
      handle ? fg_vk_add_object(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)handle) : NULL;
  if (!added) return NULL;
  added->code.hash = FG_HASH_START;
  added->pipeline.topology = VK_PRIMITIVE_TOPOLOGY_MAX_ENUM;
  return added;
}

static void read_assembly(fg_vk_pipeline *pipeline, const VkGraphicsPipelineCreateInfo *info) {
  if (info->pInputAssemblyState) {
    pipeline->topology = info->pInputAssemblyState->topology;
    pipeline->restarts = info->pInputAssemblyState->primitiveRestartEnable;
  }
  pipeline->has_dynamic_topology |= fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
  pipeline->has_dynamic_restart |=
      fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE);
}

// Pointers to state that a pipeline does not have may hold anything.
static void read_graphics(const fg_vk_device *device, fg_vk_object *added, VkPipeline handle,
                          const VkGraphicsPipelineCreateInfo *info) {
  const VkGraphicsPipelineLibraryCreateInfoEXT *subset =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
  const VkPipelineLibraryCreateInfoKHR *libraries =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  uint32_t library_count = libraries ? libraries->libraryCount : 0;
  bool is_whole = !subset && !library_count && !(info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR);
  VkFlags parts = subset ? subset->flags : 0;
  bool has_stages =
      is_whole || parts & (VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                           VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
  bool has_assembly = parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
  for (uint32_t i = 0; has_stages && i < info->stageCount; i++) {
    add_stage(device, added, &info->pStages[i]);
    if (is_whole && info->pStages[i].stage == VK_SHADER_STAGE_VERTEX_BIT) has_assembly = true;
  }
  for (uint32_t i = 0; i < library_count; i++) {
    const fg_vk_object *library =
        fg_vk_find_object(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)libraries->pLibraries[i]);
    if (!library) continue;
    add_code_of(added, library);
    fg_vk_keep_library(added, library);
    if (library->pipeline.topology != VK_PRIMITIVE_TOPOLOGY_MAX_ENUM)
      added->pipeline = library->pipeline;
  }
  if (has_assembly) read_assembly(&added->pipeline, info);
  if (is_whole) parts = ~(VkFlags)0;
  added->text = fg_vk_graphics_text(device, info, parts);
  fg_vk_make_variants(device, added, handle, info, parts);
}

void fg_vk_count_pipelines(uint32_t count, const VkPipeline *pipelines) {
  fg_counts counts = {0};
  for (uint32_t i = 0; i < count; i++)
    if (pipelines[i]) counts.counters[FG_COUNTER_SHADER_COMPILES]++;
  fg_report_counts(&counts);
}

void fg_vk_add_graphics_pipelines(fg_vk_device *device, uint32_t count,
                                  const VkGraphicsPipelineCreateInfo *infos,
                                  const VkPipeline *pipelines) {
  for (uint32_t i = 0; i < count; i++) {
    fg_vk_object *added = add_pipeline(device, pipelines[i]);
    if (added) read_graphics(device, added, pipelines[i], &infos[i]);
  }
  fg_vk_count_pipelines(count, pipelines);
}

void fg_vk_add_compute_pipelines(fg_vk_device *device, uint32_t count,
                                 const VkComputePipelineCreateInfo *infos,
                                 const VkPipeline *pipelines) {
  for (uint32_t i = 0; i < count; i++) {
    fg_vk_object *added = add_pipeline(device, pipelines[i]);
    if (!added) continue;
    added->pipeline.is_compute = true;
    add_stage(device, added, &infos[i].stage);
    added->text = fg_vk_compute_text(device, &infos[i]);
  }
  fg_vk_count_pipelines(count, pipelines);
}

// Not when it is made, since its name is given after that.
uint32_t fg_vk_describe_pipeline(fg_vk_object *pipeline) {
  if (pipeline->pipeline.description) return pipeline->pipeline.description;
  const char *uniforms[MOST_UNIFORMS];
  fg_shader_description shader = {
      .hash = pipeline->code.hash, .label = pipeline->label, .uniforms = uniforms};
  const fg_vk_code *code = &pipeline->code;
  for (size_t at = 0; at < code->uniforms.count && shader.uniform_count < MOST_UNIFORMS;) {
    uniforms[shader.uniform_count++] = code->uniforms.items + at;
    at += strlen(code->uniforms.items + at) + 1;
  }
  pipeline->pipeline.description = fg_describe_shader(&shader);
  return pipeline->pipeline.description;
}
