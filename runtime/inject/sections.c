#include "inject/sections.h"

#include <stdio.h>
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
