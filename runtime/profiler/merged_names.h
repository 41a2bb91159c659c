// Merges sections whose names change, such as "Frame 1234", before they use up the limit on
// different sections. FRAMEGATE_MERGE has a pattern on each line, in which * matches any text.
#pragma once

#include <stddef.h>

// The first of `patterns` (may be NULL) to match the name, or else the name. It sets `length`.
const char *fg_merged_name(const char *patterns, const char *name, size_t *length);
