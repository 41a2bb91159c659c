#include "gfx/present.h"

#include "gfx/gfx_internal.h"

void fg_present_inside(fg_gfx *from, fg_gfx *to, fg_rect area) {
  from->device->backend->present(from->device, from->passes[0].target, to->passes[0].target, area);
}

void fg_present_in_window(fg_gfx *from) {
  const fg_pass *own = &from->passes[0];
  from->device->backend->present(from->device, own->target, NULL, own->viewport);
}
