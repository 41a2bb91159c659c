#include "radv/scene.h"

#include <string.h>

#include "base/hex.h"
#include "gfx/vulkan/enums.h"

static void describe_layout(FILE *out, const fg_program *program) {
  const unsigned all = VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_COMPUTE_BIT;
  fputs("set 0\n", out);
  for (size_t i = 0; i < program->resources.count; i++) {
    const fg_program_resource *resource = &program->resources.items[i];
    if (resource->element == 0)
      fprintf(out, "binding %u %u %u %u\n", resource->binding,
              fg_vulkan_descriptor_types[resource->kind], resource->elements, all);
  }
  const fg_program_block *loose = &program->blocks[FG_VALUES_LOOSE];
  if (loose->size)
    fprintf(out, "binding %u %u 1 %u\n", loose->binding, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, all);
  if (program->blocks[FG_VALUES_PUSHED].size)
    fprintf(out, "push %u 0 %zu\n", all, program->blocks[FG_VALUES_PUSHED].size);
}

// What a variable of a GLSL type holds: its scalar, and how many columns of how many rows.
typedef struct shape {
  fg_scalar scalar;
  uint32_t columns, rows;
} shape;

static shape shape_of(const fg_program_variable *variable) {
  const char *type = variable->type;
  char last = type[strlen(type) - 1];
  shape found = {FG_F32, 1, last >= '2' && last <= '4' ? (uint32_t)(last - '0') : 1};
  if (type[0] == 'u') found.scalar = FG_U32;
  if (type[0] == 'i') found.scalar = FG_I32;
  if (strncmp(type, "mat", 3) == 0) found.columns = (uint32_t)(type[3] - '0');
  if (variable->elements > 1) found.columns *= variable->elements;
  return found;
}

static void describe_input(FILE *out, const fg_logged_shader *shader,
                           const fg_program_variable *input, const fg_pipeline_state *state) {
  shape read = shape_of(input);
  // OpenGL may have dropped an input that the SPIR-V still has.
  fg_logged_attribute given = {
      .type = read.scalar, .components = read.rows, .stride = 4 * read.rows * read.columns};
  for (size_t i = 0; state && i < FG_MAX_ATTRIBUTES; i++)
    if (state->attributes[i].components && strcmp(shader->inputs[i], input->name) == 0)
      given = state->attributes[i];
  uint32_t rows = given.components > 4 ? 4 : given.components;
  VkFormat format =
      fg_vulkan_attribute_format(given.type, given.normalized, (int)rows, read.scalar);
  if (!format)
    fprintf(out, "problem Vulkan cannot read its %s attribute \"%s\" as %s\n",
            fg_scalar_names[given.type], input->name, input->type);
  fprintf(out, "vertices %u %u %u\n", input->location, given.stride, given.per_instance);
  for (uint32_t column = 0; column < read.columns; column++)
    fprintf(out, "attribute %u %u %u %zu\n", input->location + column, input->location, format,
            fg_scalars[given.type].bytes * column * rows);
}

// The compiler sees of a blend only whether it reads the source's alpha.
static void describe_blend(FILE *out, uint32_t index, const fg_pipeline_state *state) {
  bool reads_alpha = state->blend == FG_BLEND_ALPHA || state->blend == FG_BLEND_PREMULTIPLIED;
  bool blends =
      state->blend != FG_BLEND_NONE && fg_formats[state->formats[index]].sampled == FG_F32;
  const unsigned one = VK_BLEND_FACTOR_ONE, add = VK_BLEND_OP_ADD;
  unsigned kept = reads_alpha ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : one;
  fprintf(out, "blend %u %d %u %u %u %u %u %u %u\n", index, blends, one, kept, add, one, kept, add,
          FG_ALL_CHANNELS & ~state->masked_channels);
}

static void describe_state(FILE *out, const fg_pipeline_state *state) {
  fprintf(out, "topology %u\nsamples %u\n", fg_vulkan_topologies[state->primitive], state->samples);
  if (state->patch_size) fprintf(out, "patch %u\n", state->patch_size);
  if (state->has_depth) fprintf(out, "depth %u\n", VK_FORMAT_D32_SFLOAT);
  for (uint32_t i = 0; i < state->color_count; i++) {
    fprintf(out, "color %u %u\n", i, fg_vulkan_formats[state->formats[i]]);
    describe_blend(out, i, state);
  }
}

static void describe_default_state(FILE *out, const fg_program *program) {
  if (program->stages[FG_STAGE_TESS_EVALUATION].words)
    fprintf(out, "topology %u\n", VK_PRIMITIVE_TOPOLOGY_PATCH_LIST);
  fprintf(out, "depth %u\n", VK_FORMAT_D32_SFLOAT);
  for (size_t i = 0; i < program->outputs.count; i++) {
    shape written = shape_of(&program->outputs.items[i]);
    for (uint32_t element = 0; element < written.columns; element++)
      fprintf(out, "color %u %u\n", program->outputs.items[i].location + element,
              fg_vulkan_attribute_format(written.scalar, false, 4, written.scalar));
  }
}

void fg_radv_describe(FILE *out, const fg_logged_shader *shader, const fg_program *program,
                      const fg_pipeline_state *state) {
  for (size_t stage = 0; stage < FG_STAGE_COUNT; stage++) {
    const fg_spirv *code = &program->stages[stage];
    if (!code->words) continue;
    fprintf(out, "stage %u 0 0 =", fg_vulkan_stages(1U << stage));
    fg_write_hex(out, "main", strlen("main"));
    fprintf(out, "\ncode %u =", fg_vulkan_stages(1U << stage));
    fg_write_hex(out, code->words, code->count * sizeof *code->words);
    fputc('\n', out);
  }
  describe_layout(out, program);
  if (program->stages[FG_STAGE_COMPUTE].words) return;
  for (size_t i = 0; i < program->inputs.count; i++)
    describe_input(out, shader, &program->inputs.items[i], state);
  if (state)
    describe_state(out, state);
  else
    describe_default_state(out, program);
}
