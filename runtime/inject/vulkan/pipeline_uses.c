#include "inject/vulkan/pipeline_uses.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "inject/id_map.h"
#include "inject/reporting.h"
#include "inject/vulkan/commands.h"
#include "inject/vulkan/objects.h"

// One for all pipelines that are alike, and kept for good.
typedef struct fg_vk_used_pipeline {
  char label[FG_LABEL_SIZE];
  const fg_vk_bytes *text;
  fg_vk_stage_source stages[FG_SOURCE_STAGES];
  uint32_t number; // 0 until it is sent
} used_pipeline;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static used_pipeline *keep(const fg_vk_object *pipeline) {
  static fg_id_map all; // by hash
  uint64_t hash = fg_hash(FG_HASH_START, pipeline->stages, sizeof pipeline->stages);
  hash = fg_hash(hash, &(uintptr_t){(uintptr_t)pipeline->text}, sizeof(uintptr_t));
  hash = fg_hash(hash, pipeline->label, strlen(pipeline->label));
  pthread_mutex_lock(&lock);
  used_pipeline *kept = fg_id_map_get(&all, hash);
  if (!kept && (kept = calloc(1, sizeof *kept))) {
    memcpy(kept->label, pipeline->label, sizeof kept->label);
    memcpy(kept->stages, pipeline->stages, sizeof kept->stages);
    kept->text = pipeline->text;
    fg_id_map_add(&all, hash, kept);
  }
  pthread_mutex_unlock(&lock);
  return kept;
}

void fg_vk_log_pipeline_use(fg_vk_commands *commands, fg_vk_draw_form form) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  const fg_vk_object *pipeline =
      form == FG_VK_OF_RAYS ? NULL : self->pipelines[fg_vk_is_dispatch(form)];
  // Any other event may have changed the section.
  bool is_repeated = pipeline && pipeline == self->listed_pipeline &&
                     commands->log.events.count == self->events_when_listed;
  if (is_repeated) return;
  fg_vk_event event = {.kind = FG_VK_LIST_PIPELINE};
  if (pipeline && pipeline->text) event.pipeline = keep(pipeline);
  fg_vk_log_add(&commands->log, event, NULL, 0);
  self->listed_pipeline = pipeline;
  self->events_when_listed = commands->log.events.count;
}

static bool send_pipeline(const used_pipeline *used, const char *number) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  if (!out) return false;
  fwrite(used->text->words, 1, used->text->size, out);
  for (size_t at = 0; at < FG_SOURCE_STAGES; at++) {
    const fg_vk_bytes *spirv = used->stages[at].spirv;
    if (!spirv) continue;
    fprintf(out, "code %u =", fg_vk_source_stages[at]);
    fg_write_hex(out, spirv->words, spirv->size);
    fputc('\n', out);
  }
  bool is_whole = !ferror(out);
  is_whole = fclose(out) == 0 && is_whole;
  const fg_stream_field fields[] = {
      {"number", number}, {"label", used->label}, {"description", text}};
  bool is_sent = is_whole && fg_report_fields(FG_STREAM_PIPELINE, 0, fields, FG_COUNT(fields));
  free(text);
  return is_sent;
}

bool fg_vk_report_pipeline_use(used_pipeline *used, uint32_t frame, const char *section) {
  static uint32_t sent_count;
  char number[16] = "0";
  if (used) {
    pthread_mutex_lock(&lock);
    bool is_new = !used->number;
    if (is_new) used->number = ++sent_count;
    snprintf(number, sizeof number, "%u", used->number);
    pthread_mutex_unlock(&lock);
    // The runner takes a number that it never got for a pipeline that is not known.
    if (is_new) send_pipeline(used, number);
  }
  const fg_stream_field fields[] = {{"number", number}, {"section", section}};
  return section && fg_report_fields(FG_STREAM_PIPELINE, frame, fields, FG_COUNT(fields));
}
