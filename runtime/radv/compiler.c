#include "radv/compiler.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "radv/device.h"

enum { MOST_SHADERS = 16, MOST_FIGURES = 64 };

static bool print_figures(const fg_radv *radv, VkDevice device, VkPipeline pipeline,
                          uint32_t shader, fg_error *error) {
  VkPipelineExecutableInfoKHR which = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                       .pipeline = pipeline,
                                       .executableIndex = shader};
  VkPipelineExecutableStatisticKHR figures[MOST_FIGURES];
  uint32_t count = FG_COUNT(figures);
  for (uint32_t i = 0; i < count; i++)
    figures[i] = (VkPipelineExecutableStatisticKHR){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  VkResult result = radv->vkGetPipelineExecutableStatisticsKHR(device, &which, &count, figures);
  if (!fg_vulkan_succeeded(result, "reading its statistics", error)) return false;
  for (uint32_t i = 0; i < count; i++)
    if (figures[i].format == VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR)
      printf("figure\t%s\t%" PRIu64 "\n", figures[i].name, figures[i].value.u64);
  return true;
}

static bool print_shaders(const fg_radv *radv, VkDevice device, VkPipeline pipeline,
                          fg_error *error) {
  VkPipelineInfoKHR which = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  VkPipelineExecutablePropertiesKHR shaders[MOST_SHADERS];
  uint32_t count = FG_COUNT(shaders);
  for (uint32_t i = 0; i < count; i++)
    shaders[i] = (VkPipelineExecutablePropertiesKHR){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR};
  VkResult result = radv->vkGetPipelineExecutablePropertiesKHR(device, &which, &count, shaders);
  if (!fg_vulkan_succeeded(result, "listing its shaders", error)) return false;
  for (uint32_t i = 0; i < count; i++) {
    printf("shader\t%u\n", shaders[i].stages);
    if (!print_figures(radv, device, pipeline, i, error)) return false;
  }
  return true;
}

static bool compile(fg_radv *radv, const fg_radv_description *description, fg_error *error) {
  const fg_radv_device *device = fg_radv_device_for(radv, description->robust, error);
  VkPipeline pipeline;
  if (!device || !fg_radv_build(radv, device, description, &pipeline, error)) return false;
  bool is_printed = print_shaders(radv, device->handle, pipeline, error);
  radv->vkDestroyPipeline(device->handle, pipeline, NULL);
  return is_printed;
}

static void compile_all(fg_radv *radv, FILE *input) {
  char *text = NULL;
  for (size_t room = 0; getdelim(&text, &room, 0, input) > 0;) {
    fg_radv_description description;
    fg_error error;
    if (!fg_radv_parse(text, &description, &error) || !compile(radv, &description, &error))
      printf("problem\t%s\n", error.message);
    fg_radv_free(&description);
    puts("end");
  }
  free(text);
}

void fg_radv_main(char **arguments) {
  FILE *input = arguments[0] && arguments[1] && arguments[2] ? fopen(arguments[2], "rb") : NULL;
  if (!input) {
    fputs("error: --compile-pipelines is for framegate's own use\n", stderr);
    _exit(2);
  }
  setvbuf(stdout, NULL, _IOLBF, 0); // so that a crash loses only its own pipeline
  fg_radv radv;
  fg_error error;
  if (fg_radv_open(&radv, arguments[0], arguments[1], &error)) {
    printf("compiler\t%s\n", radv.version);
    compile_all(&radv, input);
  } else {
    printf("%s\t%s\n", error.status == FG_INVALID ? "missing" : "unusable", error.message);
  }
  _exit(0); // handlers of exit may want to open files
}
