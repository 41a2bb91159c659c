// How far a worker has come: its script's line, its activity and its open sections. They are kept
// in plain memory, so that the supervisor can read them after a crash or a hang.
#pragma once

#include <stdint.h>
#include <string.h>

enum { FG_BREADCRUMBS_DEPTH = 64, FG_BREADCRUMBS_TEXT = 256 };

typedef struct fg_breadcrumbs {
  char place[2 * FG_BREADCRUMBS_TEXT]; // file:line of the script
  char activity[FG_BREADCRUMBS_TEXT];
  uint32_t depth;
  char sections[FG_BREADCRUMBS_DEPTH][FG_BREADCRUMBS_TEXT];
} fg_breadcrumbs;

// `length` is under FG_BREADCRUMBS_TEXT, and sections nest no deeper than FG_BREADCRUMBS_DEPTH.
static inline void fg_breadcrumbs_enter(fg_breadcrumbs *breadcrumbs, const char *name,
                                        size_t length) {
  memcpy(breadcrumbs->sections[breadcrumbs->depth++], name, length + 1);
}

static inline void fg_breadcrumbs_leave(fg_breadcrumbs *breadcrumbs) {
  breadcrumbs->depth--;
}
