// Turns radiance into the picture: bloom, tone mapping and antialiasing.
#include "render/world_internal.h"

static const char *const LABELS[FG_PROGRAM_COUNT] = {
    [FG_PROGRAM_BLOOM_EXTRACT] = "bloom extract",
    [FG_PROGRAM_BLOOM_DOWN] = "bloom down",
    [FG_PROGRAM_BLOOM_UP] = "bloom up",
    [FG_PROGRAM_TONE] = "tone mapping",
    [FG_PROGRAM_TONE_WITH_BLOOM] = "tone mapping",
    [FG_PROGRAM_ANTIALIAS] = "antialiasing",
};

// Runs a program over `target`, or over the caller's pass if that is 0.
static bool filter(fg_world *world, fg_world_program program, fg_handle source, fg_handle target) {
  fg_gfx *gfx = world->gfx;
  const fg_world_shader *shader = &world->shaders[program];
  fg_draw_desc draw = {
      .shader = shader->handle,
      .state.blend = program == FG_PROGRAM_BLOOM_UP ? FG_BLEND_ADD : FG_BLEND_NONE,
      .label = LABELS[program],
  };
  if (!FG_SET_TEXTURE(gfx, shader, source, source) ||
      !FG_SET_FLOATS(gfx, shader, exposure, &world->settings.exposure, 1))
    return false;
  if (!target) return fg_draw(gfx, &draw);
  if (!fg_pass_begin(gfx, &(fg_pass_desc){.target = target})) return false;
  bool drawn = fg_draw(gfx, &draw);
  return fg_pass_end(gfx) && drawn;
}

// Leaves the sum of all levels, each a wider blur of what is brighter than white, in the first.
static bool spread_bloom(fg_world *world) {
  const fg_world_image *levels = world->buffers.bloom;
  if (!filter(world, FG_PROGRAM_BLOOM_EXTRACT, world->buffers.radiance, levels[0].target))
    return false;
  for (int i = 1; i < FG_BLOOM_LEVELS; i++)
    if (!filter(world, FG_PROGRAM_BLOOM_DOWN, levels[i - 1].texture, levels[i].target))
      return false;
  for (int i = FG_BLOOM_LEVELS - 1; i > 0; i--)
    if (!filter(world, FG_PROGRAM_BLOOM_UP, levels[i].texture, levels[i - 1].target)) return false;
  return true;
}

static bool map_tones(fg_world *world, fg_handle target) {
  fg_gfx *gfx = world->gfx;
  float bloom = world->settings.bloom / FG_BLOOM_LEVELS;
  int32_t curve = (int32_t)world->settings.tone_mapping;
  fg_world_program program = bloom > 0 ? FG_PROGRAM_TONE_WITH_BLOOM : FG_PROGRAM_TONE;
  const fg_world_shader *shader = &world->shaders[program];
  return fg_set_values(gfx, shader->handle, shader->tone_mapping, &curve, 1) &&
         FG_SET_FLOATS(gfx, shader, bloom, &bloom, 1) &&
         FG_SET_TEXTURE(gfx, shader, bloom_map, world->buffers.bloom[0].texture) &&
         filter(world, program, world->buffers.radiance, target);
}

bool fg_world_draw_post(fg_world *world) {
  if (world->settings.bloom > 0 && !spread_bloom(world)) return false;
  if (!world->settings.antialias) return map_tones(world, 0);
  const fg_world_image *toned = &world->buffers.toned;
  return map_tones(world, toned->target) && filter(world, FG_PROGRAM_ANTIALIAS, toned->texture, 0);
}
