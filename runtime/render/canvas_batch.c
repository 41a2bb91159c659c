#include "render/canvas_batch.h"

#include <stdlib.h>

#include "render/files.h"

static fg_handle create_mesh(fg_gfx *gfx, fg_handle buffer) {
  fg_mesh_desc desc = {
      .label = "canvas quads",
      .primitive = FG_TRIANGLE_STRIP,
      .attribute_count = 6,
      .attributes = {
          {"edges", .components = 4, .offset = offsetof(fg_quad, edges)},
          {"source", .components = 4, .offset = offsetof(fg_quad, source)},
          {"radius_and_kind", .components = 2, .offset = offsetof(fg_quad, radius)},
          {"clip", .type = FG_U16, .components = 4, .offset = offsetof(fg_quad, clip)},
          {"color", .type = FG_U8, .components = 4, .offset = offsetof(fg_quad, color),
           .normalized = true},
      }};
  for (int i = 0; i < desc.attribute_count - 1; i++) {
    desc.attributes[i].buffer = buffer;
    desc.attributes[i].stride = sizeof(fg_quad);
    desc.attributes[i].per_instance = true;
  }
  static const float corners[] = {0, 0, 0, 1, 1, 0, 1, 1};
  desc.attributes[desc.attribute_count - 1] =
      (fg_attribute_desc){"corner", .data = corners, .size = sizeof corners, .components = 2};
  return fg_mesh_create(gfx, &desc);
}

static bool create_resources(fg_canvas *canvas) {
  fg_gfx *gfx = canvas->gfx;
  fg_shader_desc shader = {.label = "canvas",
                           .vertex = fg_embedded_find(fg_render_files, "canvas.vert")->data,
                           .fragment = fg_embedded_find(fg_render_files, "canvas.frag")->data};
  canvas->shader = fg_shader_create(gfx, &shader);
  if (!canvas->shader) return false;
  canvas->viewport_slot = fg_shader_find(gfx, canvas->shader, "viewport");
  canvas->image_slot = fg_shader_find(gfx, canvas->shader, "image");
  canvas->glyphs_slot = fg_shader_find(gfx, canvas->shader, "glyphs");

  fg_buffer_desc buffer = {.label = "canvas shapes", .size = sizeof canvas->quads};
  canvas->buffer = fg_buffer_create(gfx, &buffer);
  if (!canvas->buffer) return false;
  canvas->mesh = create_mesh(gfx, canvas->buffer);
  if (!canvas->mesh) return false;
  canvas->glyphs = fg_glyphs_create(gfx);
  return canvas->glyphs != NULL;
}

fg_canvas *fg_canvas_create(fg_gfx *gfx, bool batch) {
  fg_canvas *canvas = calloc(1, sizeof *canvas);
  if (!canvas) {
    fg_fail_memory(fg_gfx_error(gfx));
    return NULL;
  }
  canvas->gfx = gfx;
  canvas->batch = batch;
  canvas->clip = (fg_clip){0, 0, UINT16_MAX, UINT16_MAX};
  if (create_resources(canvas)) return canvas;
  fg_canvas_destroy(canvas);
  return NULL;
}

void fg_canvas_destroy(fg_canvas *canvas) {
  if (!canvas) return;
  fg_glyphs_destroy(canvas->glyphs);
  free(canvas);
}

// gfx calls this, through fg_defer.
static bool draw_batch(void *context) {
  fg_canvas *canvas = context;
  fg_gfx *gfx = canvas->gfx;
  fg_handle shader = canvas->shader, image = canvas->image;
  size_t count = canvas->count;
  canvas->count = 0;
  canvas->image = 0;

  fg_handle atlas = fg_glyphs_texture(canvas->glyphs);
  if (!atlas) return false;
  // The last batch's image may since have been released, or have become the target.
  if (!image) image = atlas;
  fg_rect viewport = fg_pass_viewport(gfx);
  float size[2] = {(float)viewport.width, (float)viewport.height};
  fg_draw_desc draw = {.shader = shader,
                       .mesh = canvas->mesh,
                       .instances = (uint32_t)count,
                       .state.blend = FG_BLEND_PREMULTIPLIED,
                       .label = "canvas"};
  return fg_buffer_update(gfx, canvas->buffer, 0, canvas->quads, count * sizeof(fg_quad)) &&
         fg_set_values(gfx, shader, canvas->viewport_slot, size, 2) &&
         fg_set_resource(gfx, shader, canvas->glyphs_slot, atlas, FG_ALL_LEVELS) &&
         fg_set_resource(gfx, shader, canvas->image_slot, image, FG_ALL_LEVELS) &&
         fg_draw(gfx, &draw);
}

bool fg_canvas_add(fg_canvas *canvas, const fg_quad *quad, fg_handle image) {
  bool other_image = image && canvas->image && image != canvas->image;
  bool needs_new_batch = other_image || canvas->count == FG_BATCH_SHAPES;
  if (needs_new_batch && !fg_flush_deferred(canvas->gfx)) return false;
  if (!canvas->count && !fg_defer(canvas->gfx, draw_batch, canvas)) return false;
  if (image) canvas->image = image;
  fg_quad *added = &canvas->quads[canvas->count++];
  *added = *quad;
  added->clip = canvas->clip;
  return true;
}

bool fg_canvas_end_call(fg_canvas *canvas) {
  if (canvas->batch && fg_gfx_in_frame(canvas->gfx)) return true;
  return fg_flush_deferred(canvas->gfx);
}
