#include "radv/description.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 9 };

typedef struct line {
  const char *word, *rest, *end;
  size_t word_length;
  uint32_t n[MOST_NUMBERS];
} line;

static line read_line(const char *text) {
  line read = {
      .word = text, .word_length = strcspn(text, " \n"), .end = text + strcspn(text, "\n")};
  const char *at = text + read.word_length;
  for (size_t i = 0; i < MOST_NUMBERS && at[0] == ' ' && at[1] >= '0' && at[1] <= '9'; i++) {
    char *after;
    read.n[i] = (uint32_t)strtoul(at, &after, 10);
    at = after;
  }
  read.rest = at + strspn(at, " =");
  return read;
}

static bool is(const line *read, const char *word) {
  return strlen(word) == read->word_length && memcmp(read->word, word, read->word_length) == 0;
}

static int digit_value(char digit) {
  return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

// A zero follows them, and is not counted.
static bool add_bytes(fg_radv_bytes *bytes, const line *read) {
  for (const char *at = read->rest; at + 1 < read->end; at += 2)
    if (!FG_PUSH(*bytes, (unsigned char)(digit_value(at[0]) * 16 + digit_value(at[1]))))
      return false;
  if (!FG_PUSH(*bytes, 0)) return false;
  bytes->count--;
  return true;
}

static bool add_stage(fg_radv_description *self, const line *read) {
  if (self->stage_count == FG_RADV_STAGES) return false;
  fg_radv_stage *stage = &self->stages[self->stage_count++];
  *stage = (fg_radv_stage){.stage = read->n[0], .flags = read->n[1], .subgroup_size = read->n[2]};
  return add_bytes(&stage->entry, read);
}

static bool add_constant(fg_radv_description *self, const line *read) {
  if (self->stage_count == 0) return false;
  fg_radv_stage *stage = &self->stages[self->stage_count - 1];
  size_t offset = stage->values.count;
  return add_bytes(&stage->values, read) &&
         FG_PUSH(stage->constants, (VkSpecializationMapEntry){read->n[0], (uint32_t)offset,
                                                              stage->values.count - offset});
}

static bool add_code(fg_radv_description *self, const line *read) {
  for (uint32_t i = 0; i < self->stage_count; i++)
    if (self->stages[i].stage == read->n[0]) return add_bytes(&self->stages[i].code, read);
  return false;
}

static bool add_binding(fg_radv_description *self, const uint32_t *n) {
  return self->set_count > 0 &&
         FG_PUSH(self->bindings, (fg_radv_binding){.binding = {n[0], n[1], n[2], n[3], NULL},
                                                   .set = self->set_count - 1,
                                                   .flags = n[4],
                                                   .has_samplers = n[5]});
}

static bool take_state(fg_radv_description *self, const line *read) {
  const uint32_t *n = read->n;
  if (is(read, "layout")) {
    self->set_count = self->bindings.count = self->pushes.count = 0;
  } else if (is(read, "set") && self->set_count < FG_RADV_SETS) {
    self->set_flags[self->set_count++] = n[0];
  } else if (is(read, "topology")) {
    self->topology = n[0];
  } else if (is(read, "patch")) {
    self->patch_points = n[0];
  } else if (is(read, "raster")) {
    self->discards = n[0];
    self->polygon_mode = n[1];
  } else if (is(read, "samples")) {
    self->multisample.rasterizationSamples = n[0];
    self->multisample.sampleShadingEnable = n[1];
    self->multisample.minSampleShading = (float)n[2] / 100;
    self->multisample.alphaToCoverageEnable = n[3];
  } else if (is(read, "views")) {
    self->views = n[0];
  } else if (is(read, "color") && n[0] < FG_RADV_COLORS) {
    self->colors[n[0]] = n[1];
    if (n[0] >= self->color_count) self->color_count = n[0] + 1;
  } else if (is(read, "blend") && n[0] < FG_RADV_COLORS) {
    self->blends[n[0]] =
        (VkPipelineColorBlendAttachmentState){n[1], n[2], n[3], n[4], n[5], n[6], n[7], n[8]};
  } else if (is(read, "depth")) {
    self->depth = n[0];
    self->stencil = n[1];
  } else if (is(read, "robust") && n[0] < FG_RADV_ROBUST_LEVELS) {
    self->robust = n[0];
  } else {
    return false;
  }
  return true;
}

static bool add_dynamic(fg_radv_description *self, VkDynamicState state) {
  for (size_t i = 0; i < self->dynamic.count; i++)
    if (self->dynamic.items[i] == state) return true;
  return FG_PUSH(self->dynamic, state);
}

static bool take(fg_radv_description *self, const line *read) {
  const uint32_t *n = read->n;
  if (is(read, "stage")) return add_stage(self, read);
  if (is(read, "constant")) return add_constant(self, read);
  if (is(read, "code")) return add_code(self, read);
  if (is(read, "binding")) return add_binding(self, n);
  if (is(read, "dynamic")) return add_dynamic(self, n[0]);
  if (is(read, "push")) return FG_PUSH(self->pushes, (VkPushConstantRange){n[0], n[1], n[2]});
  if (is(read, "vertices"))
    return FG_PUSH(self->vertices, (VkVertexInputBindingDescription){n[0], n[1], n[2]});
  if (is(read, "divisor"))
    return FG_PUSH(self->divisors, (VkVertexInputBindingDivisorDescriptionEXT){n[0], n[1]});
  if (is(read, "attribute"))
    return FG_PUSH(self->attributes, (VkVertexInputAttributeDescription){n[0], n[1], n[2], n[3]});
  return take_state(self, read);
}

bool fg_radv_parse(const char *text, fg_radv_description *description, fg_error *error) {
  *description = (fg_radv_description){
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
      .patch_points = 3,
      .multisample = {.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT}};
  // The compiler removes all that leads only to channels that are not written.
  for (size_t i = 0; i < FG_RADV_COLORS; i++)
    description->blends[i].colorWriteMask = 0xF;
  while (*text) {
    line read = read_line(text);
    if (is(&read, "problem"))
      return fg_fail(error, FG_UNAVAILABLE, "%.*s", (int)(read.end - read.rest), read.rest);
    if (!take(description, &read))
      return fg_fail(error, FG_INVALID, "the pipeline's description has a wrong \"%.*s\" line",
                     (int)read.word_length, read.word);
    text = read.end + (*read.end != 0);
  }
  for (uint32_t i = 0; i < description->stage_count; i++)
    if (description->stages[i].code.count == 0)
      return fg_fail(error, FG_UNAVAILABLE, "a stage came without its SPIR-V");
  return description->stage_count > 0 || fg_fail(error, FG_INVALID, "the pipeline has no stage");
}

void fg_radv_free(fg_radv_description *description) {
  for (uint32_t i = 0; i < description->stage_count; i++) {
    free(description->stages[i].entry.items);
    free(description->stages[i].code.items);
    free(description->stages[i].values.items);
    free(description->stages[i].constants.items);
  }
  free(description->bindings.items);
  free(description->pushes.items);
  free(description->vertices.items);
  free(description->divisors.items);
  free(description->attributes.items);
  free(description->dynamic.items);
}
