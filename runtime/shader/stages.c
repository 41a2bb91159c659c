#include "shader/stages.h"

const char *const fg_stage_names[FG_STAGE_COUNT + 1] = {
    "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", NULL};
