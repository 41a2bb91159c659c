// The driver calls that allocate buffers and textures, and move their data.
#pragma once

#include "gfx/gl/device.h"

void fg_gl_transfer_create(fg_gl_device *device, const fg_data_command *command);
void fg_gl_transfer_update(fg_gl_device *device, const fg_data_command *command);
void fg_gl_transfer_mipmaps(fg_gl_device *device, fg_texture *texture);
void fg_gl_transfer_read(fg_gl_device *device, fg_resource *resource, int level, void *data);
