#include "inject/vulkan/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/experiments.h"
#include "inject/id_map.h"
#include "inject/settings.h"
#include "inject/vulkan/objects.h"

struct fg_vk_sources {
  char label[FG_LABEL_SIZE];
  fg_vk_stage_source stages[FG_SOURCE_STAGES];
  uint32_t number; // 0 until they are sent
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fg_id_map kept_bytes, kept_sources; // by hash

const VkShaderStageFlagBits fg_vk_source_stages[FG_SOURCE_STAGES] = {
    [FG_SOURCE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [FG_SOURCE_TESS_CONTROL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    [FG_SOURCE_TESS_EVALUATION] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [FG_SOURCE_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,
    [FG_SOURCE_FRAGMENT] = VK_SHADER_STAGE_FRAGMENT_BIT,
    [FG_SOURCE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
    [FG_SOURCE_TASK] = VK_SHADER_STAGE_TASK_BIT_EXT,
    [FG_SOURCE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT};

static bool sends_code(void) {
  return fg_settings_get()->times_draws || fg_settings_get()->lists_pipelines;
}

const fg_vk_bytes *fg_vk_keep_bytes(const void *bytes, size_t size) {
  uint64_t hash = fg_hash(FG_HASH_START, bytes, size);
  pthread_mutex_lock(&lock);
  fg_vk_bytes *kept = fg_id_map_get(&kept_bytes, hash);
  if (!kept && (kept = malloc(sizeof *kept + size))) {
    kept->size = size;
    memcpy(kept->words, bytes, size);
    fg_id_map_add(&kept_bytes, hash, kept);
  }
  pthread_mutex_unlock(&lock);
  return kept;
}

const fg_vk_bytes *fg_vk_keep_module(const VkShaderModuleCreateInfo *info) {
  bool is_needed = sends_code() || fg_experiments_get()->kinds & FG_EXPERIMENT_FLAT_SHADER;
  return is_needed ? fg_vk_keep_bytes(info->pCode, info->codeSize) : NULL;
}

const fg_vk_bytes *fg_vk_spirv_of(const fg_vk_device *device,
                                  const VkPipelineShaderStageCreateInfo *stage) {
  const fg_vk_object *module =
      fg_vk_find_object(device, VK_OBJECT_TYPE_SHADER_MODULE, (uint64_t)stage->module);
  const VkShaderModuleCreateInfo *given =
      fg_vk_find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
  if (module) return module->spirv;
  return given ? fg_vk_keep_module(given) : NULL;
}

// A change of a constant can cost as much as one of the code, so it must show in the diff.
static const fg_vk_bytes *keep_settings(const VkPipelineShaderStageCreateInfo *stage) {
  char *text = NULL;
  size_t size = 0;
  FILE *lines = open_memstream(&text, &size);
  if (!lines) return NULL;
  if (strcmp(stage->pName, "main") != 0) fprintf(lines, "entry point %s\n", stage->pName);
  const VkSpecializationInfo *constants = stage->pSpecializationInfo;
  for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
    const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
    unsigned long long value = 0;
    memcpy(&value, (const char *)constants->pData + entry->offset,
           entry->size < sizeof value ? entry->size : sizeof value);
    fprintf(lines, "specialization constant %u = %llu (0x%llx)\n", entry->constantID, value, value);
  }
  const fg_vk_bytes *kept = fclose(lines) == 0 ? fg_vk_keep_bytes(text, size) : NULL;
  free(text);
  return kept;
}

void fg_vk_keep_stage(const fg_vk_device *device, fg_vk_object *pipeline,
                      const VkPipelineShaderStageCreateInfo *stage) {
  for (size_t at = 0; sends_code() && at < FG_SOURCE_STAGES; at++)
    if (fg_vk_source_stages[at] == stage->stage)
      pipeline->stages[at] =
          (fg_vk_stage_source){fg_vk_spirv_of(device, stage), keep_settings(stage)};
}

void fg_vk_keep_library(fg_vk_object *pipeline, const fg_vk_object *library) {
  for (size_t at = 0; at < FG_SOURCE_STAGES; at++)
    if (library->stages[at].spirv) pipeline->stages[at] = library->stages[at];
}

fg_vk_sources *fg_vk_sources_of(const fg_vk_object *pipeline) {
  uint64_t hash = fg_hash(FG_HASH_START, pipeline->stages, sizeof pipeline->stages);
  hash = fg_hash(hash, pipeline->label, strlen(pipeline->label));
  pthread_mutex_lock(&lock);
  fg_vk_sources *kept = fg_id_map_get(&kept_sources, hash);
  if (!kept && (kept = calloc(1, sizeof *kept))) {
    memcpy(kept->label, pipeline->label, sizeof kept->label);
    memcpy(kept->stages, pipeline->stages, sizeof kept->stages);
    fg_id_map_add(&kept_sources, hash, kept);
  }
  pthread_mutex_unlock(&lock);
  return kept;
}

// "SPIR-V ", its words in hexadecimal, a line feed, and the settings. NULL if there is none.
static char *spell(fg_vk_stage_source stage) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = stage.spirv ? open_memstream(&text, &size) : NULL;
  if (!out) return NULL;
  fputs("SPIR-V ", out);
  for (size_t at = 0; at < stage.spirv->size / sizeof(uint32_t); at++)
    fprintf(out, "%08x", stage.spirv->words[at]);
  fputc('\n', out);
  if (stage.settings) fwrite(stage.settings->words, 1, stage.settings->size, out);
  fclose(out);
  return text;
}

uint32_t fg_vk_send_sources(fg_vk_sources *sources) {
  static uint32_t sent_count;
  pthread_mutex_lock(&lock);
  bool is_new = !sources->number;
  if (is_new) sources->number = ++sent_count;
  fg_shader_sources sent = {.number = sources->number, .label = sources->label};
  pthread_mutex_unlock(&lock);
  if (!is_new) return sent.number;
  for (size_t at = 0; at < FG_SOURCE_STAGES; at++)
    sent.texts[at] = spell(sources->stages[at]);
  fg_draws_send_sources(&sent);
  for (size_t at = 0; at < FG_SOURCE_STAGES; at++)
    free((void *)sent.texts[at]);
  return sent.number;
}
