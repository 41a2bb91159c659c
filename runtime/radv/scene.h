// Describes a scene's pipelines (description.h), whichever API it runs on.
#pragma once

#include <stdio.h>

#include "gfx/pipeline_log.h"
#include "shader/program.h"

// `program` is the shader, linked. With no `state`, it draws triangles from 32-bit attributes into
// targets of 32 bits a channel.
void fg_radv_describe(FILE *out, const fg_logged_shader *shader, const fg_program *program,
                      const fg_pipeline_state *state);
