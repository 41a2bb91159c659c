#include "profiler/merged_names.h"

#include <stdbool.h>
#include <string.h>

static bool matches(const char *pattern, const char *pattern_end, const char *name,
                    const char *name_end) {
  const char *after_star = NULL, *retry = NULL;
  while (name < name_end) {
    if (pattern < pattern_end && *pattern == '*') {
      after_star = ++pattern;
      retry = name;
    } else if (pattern < pattern_end && *pattern == *name) {
      pattern++;
      name++;
    } else if (after_star) {
      pattern = after_star;
      name = ++retry;
    } else {
      return false;
    }
  }
  while (pattern < pattern_end && *pattern == '*')
    pattern++;
  return pattern == pattern_end;
}

const char *fg_merged_name(const char *patterns, const char *name, size_t *length) {
  while (patterns && *patterns) {
    const char *end = patterns + strcspn(patterns, "\n");
    if (matches(patterns, end, name, name + *length)) {
      *length = (size_t)(end - patterns);
      return patterns;
    }
    patterns = *end ? end + 1 : end;
  }
  return name;
}
