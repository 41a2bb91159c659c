#include "inject/sections.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/reporting.h"
#include "inject/settings.h"
#include "profiler/merged_names.h"

bool fg_sections_push(fg_section_stack *stack, const char *name, size_t length) {
  static atomic_bool has_warned;
  if (length > FG_MAX_SECTION_NAME) length = FG_MAX_SECTION_NAME;
  length = name ? strnlen(name, length) : 0;
  if (length == 0) {
    name = "unnamed";
    length = strlen(name);
  }
  name = fg_merged_name(fg_settings_get()->merged_names, name, &length);
  fg_error error;
  if (fg_stack_push(stack, name, length, &error)) return true;
  if (fg_open_frame > FG_NO_FRAME_YET && !atomic_exchange(&has_warned, true)) {
    char warning[256];
    snprintf(warning, sizeof warning, "some sections count in their parents: %.200s",
             error.message);
    fg_report_warning(warning);
  }
  return false;
}

char *fg_sections_spell(const fg_paths *paths, uint32_t path, const char *part_section) {
  const char *innermost_first[FG_MAX_SECTION_DEPTH + 1];
  size_t count = 0, size = sizeof "frame";
  for (; path != FG_ROOT_PATH; path = paths->nodes.items[path].parent)
    innermost_first[count++] = paths->nodes.items[path].name;
  if (part_section) innermost_first[count++] = part_section;
  for (size_t i = 0; i < count; i++)
    size += 1 + 2 * strlen(innermost_first[i]);
  char *text = malloc(size);
  if (!text) return NULL;
  char *end = text + snprintf(text, size, "frame");
  while (count > 0) {
    *end++ = '/';
    for (const char *at = innermost_first[--count]; *at; at++) {
      if (strchr("\\/*", *at)) *end++ = '\\';
      *end++ = *at;
    }
  }
  *end = 0;
  return text;
}
