// A Vulkan program that knows nothing of framegate. Each frame has the labels "one", "four" and
// "two" around so many units of work, and ends in a wait. Usage: labelled FORM FRAMES [OPTION...]
//
//   plain      makes no labels           extra=N  adds N% to the work of "four"
//   reference  prints each section's milliseconds on the CPU clock, and draws no frames
//   late       labels its work only in the last two frames
//   light      draws a quarter as much
//   draws=N, dispatches=N  make a unit of so many calls
//   kept       records its first frame, and submits that again
//   compiles   makes a pipeline and keeps 1 MiB more in each frame
#include <pthread.h>
#include <string.h>
#include <time.h>

#include "draws.h"

enum { SECTIONS = 3, REFERENCE_ROUNDS = 9 };
static const char *const NAMES[SECTIONS] = {"one", "four", "two"};
static const int UNITS[SECTIONS] = {1, 4, 2};

static char **arguments;
static engine vk;
static draws target;
static long frames_left;
static VkSemaphore timeline;

static const char *option(const char *name) {
  for (char **word = arguments + 3; *word; word++)
    if (strncmp(*word, name, strlen(name)) == 0) return *word + strlen(name);
  return NULL;
}

static bool is(const char *form) {
  return strcmp(arguments[1], form) == 0;
}

#define DEBUG_CALL(name) ((PFN_##name)vkGetInstanceProcAddr(vk.instance, #name))

static VkDebugUtilsLabelEXT label_of(const char *name) {
  return (VkDebugUtilsLabelEXT){.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                .pLabelName = name};
}

static bool has_labels(void) {
  return !option("plain") && (!option("late") || frames_left <= 2);
}

static void begin_label(VkCommandBuffer commands, const char *name) {
  VkDebugUtilsLabelEXT label = label_of(name);
  if (has_labels()) DEBUG_CALL(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
}

static void end_label(VkCommandBuffer commands) {
  if (has_labels()) DEBUG_CALL(vkCmdEndDebugUtilsLabelEXT)(commands);
}

static void open_modern_device(void) {
  const char *labels = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  VkPhysicalDeviceVulkan11Features views = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .multiview = VK_TRUE};
  VkPhysicalDeviceVulkan13Features modern = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
      .pNext = &views,
      .synchronization2 = VK_TRUE,
      .dynamicRendering = VK_TRUE};
  VkPhysicalDeviceVulkan12Features timelines = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .pNext = &modern,
      .timelineSemaphore = VK_TRUE};
  open_device_with(&vk, VK_API_VERSION_1_3, labels, &timelines);
  VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                    .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                     .pNext = &type};
  MUST(vkCreateSemaphore(vk.device, &semaphore, NULL, &timeline));
  make_buffer(&vk);
  make_set(&vk);
  make_pipeline(&vk);
}

static void draw_units(VkCommandBuffer commands, int section) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target.pipeline);
  long unit_rows = option("light") ? TARGET_SIZE / 4 : TARGET_SIZE;
  draw_rows(commands, (uint32_t)unit_rows);
  draw_times(commands, UNITS[section]);
  if (section != 1 || !option("extra=")) return;
  long rows = strtol(option("extra="), NULL, 10) * UNITS[section] * unit_rows / 100;
  for (; rows > 0; rows -= TARGET_SIZE) {
    draw_rows(commands, rows < TARGET_SIZE ? (uint32_t)rows : TARGET_SIZE);
    draw_times(commands, 1);
  }
}

static void draw_labelled(VkCommandBuffer commands, int section) {
  begin_label(commands, NAMES[section]);
  draw_units(commands, section);
  end_label(commands);
}

// Outside any render pass.
static void record_alone(VkCommandBuffer commands, int section) {
  if (is("dispatches") || (is("mixed") && section == 1)) {
    dispatch_times(&vk, commands, UNITS[section]);
    return;
  }
  open_pass(&target, commands, 0);
  draw_units(commands, section);
  close_pass(&target, commands);
}

static void record_labelled(VkCommandBuffer commands, int section) {
  begin_label(commands, NAMES[section]);
  record_alone(commands, section);
  end_label(commands);
}

static VkCommandBuffer begin_in(VkCommandPool pool, VkCommandBufferUsageFlags flags) {
  bool is_secondary = flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandPool = pool,
                                     .level = is_secondary,
                                     .commandBufferCount = 1};
  VkCommandBufferInheritanceRenderingInfo rendering = {
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
      .viewMask = target.view_mask,
      .colorAttachmentCount = 1,
      .pColorAttachmentFormats = &TARGET_FORMAT,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  VkCommandBufferInheritanceInfo inherited = {.sType =
                                                  VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                              .pNext = target.pass ? NULL : &rendering,
                                              .renderPass = target.pass};
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                    .flags = flags,
                                    .pInheritanceInfo = &inherited};
  VkCommandBuffer commands;
  MUST(vkAllocateCommandBuffers(vk.device, &one, &commands));
  MUST(vkBeginCommandBuffer(commands, &begin));
  return commands;
}

typedef struct frame {
  VkCommandPool pools[SECTIONS];
  VkCommandBuffer buffers[SECTIONS];
  uint32_t count;
} frame;

static frame current;

static VkCommandBuffer next_buffer(void) {
  bool is_reused = is("reused") || is("twice");
  current.buffers[current.count] =
      begin_in(current.pools[0], is_reused ? VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT : 0);
  return current.buffers[current.count++];
}

static void *record_on_thread(void *slot) {
  int section = (int)((VkCommandBuffer *)slot - current.buffers);
  current.buffers[section] = begin_in(current.pools[section], 0);
  record_labelled(current.buffers[section], section);
  return NULL;
}

static void record_threads(void) {
  pthread_t threads[SECTIONS];
  for (int i = 0; i < SECTIONS; i++)
    pthread_create(&threads[i], NULL, record_on_thread, &current.buffers[i]);
  for (int i = 0; i < SECTIONS; i++)
    pthread_join(threads[i], NULL);
  current.count = SECTIONS;
}

static void record_secondaries(void) {
  VkCommandBuffer primary = next_buffer(), secondaries[SECTIONS];
  VkCommandBufferUsageFlags flags = VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT;
  if (is("simultaneous-secondary")) flags |= VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
  for (int i = 0; i < SECTIONS; i++) {
    secondaries[i] = begin_in(current.pools[0], flags);
    draw_labelled(secondaries[i], i);
    MUST(vkEndCommandBuffer(secondaries[i]));
  }
  open_pass(&target, primary, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
  vkCmdExecuteCommands(primary, SECTIONS, secondaries);
  close_pass(&target, primary);
}

// Each label ends in the buffer after its own.
static void record_across(void) {
  for (int i = 0; i < SECTIONS; i++) {
    VkCommandBuffer commands = next_buffer();
    if (i > 0) end_label(commands);
    begin_label(commands, NAMES[i]);
    record_alone(commands, i);
  }
  end_label(current.buffers[SECTIONS - 1]);
}

static void record_suspended(void) {
  for (int i = 0; i < SECTIONS; i++) {
    VkCommandBuffer commands = next_buffer();
    begin_label(commands, NAMES[i]);
    open_pass(&target, commands,
              (i > 0 ? VK_RENDERING_RESUMING_BIT : 0) |
                  (i + 1 < SECTIONS ? VK_RENDERING_SUSPENDING_BIT : 0));
    draw_units(commands, i);
    close_pass(&target, commands);
    end_label(commands);
  }
}

static void record_frame(void) {
  current.count = 0;
  for (int i = 0; i < SECTIONS; i++)
    MUST(vkResetCommandPool(vk.device, current.pools[i], 0));
  if (is("threads")) {
    record_threads();
  } else if (strstr(arguments[1], "secondary")) {
    record_secondaries();
  } else if (is("across") || is("crossed")) {
    record_across();
  } else if (is("suspended")) {
    record_suspended();
  } else if (is("queue-labels")) {
    for (int i = 0; i < SECTIONS; i++)
      record_alone(next_buffer(), i);
  } else if (is("one-pass") || is("dynamic") || strstr(arguments[1], "multiview")) {
    open_pass(&target, next_buffer(), 0);
    for (int i = 0; i < SECTIONS; i++)
      draw_labelled(current.buffers[0], i);
    close_pass(&target, current.buffers[0]);
  } else {
    next_buffer();
    for (int i = 0; i < SECTIONS; i++)
      record_labelled(current.buffers[0], i);
  }
  for (uint32_t i = 0; i < current.count; i++)
    MUST(vkEndCommandBuffer(current.buffers[i]));
}

static void submit_buffers(const VkCommandBuffer *buffers, uint32_t count) {
  VkCommandBufferSubmitInfo infos[SECTIONS];
  for (uint32_t i = 0; i < count; i++)
    infos[i] = (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                           .commandBuffer = buffers[i]};
  VkSubmitInfo2 modern = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                          .commandBufferInfoCount = count,
                          .pCommandBufferInfos = infos};
  VkDeviceGroupSubmitInfo group = {.sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
                                   .commandBufferCount = count,
                                   .pCommandBufferDeviceMasks = (uint32_t[SECTIONS]){1, 1, 1}};
  VkSubmitInfo classic = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .pNext = is("threads") ? &group : NULL,
                          .commandBufferCount = count,
                          .pCommandBuffers = buffers};
  if (target.pass)
    MUST(vkQueueSubmit(vk.queue, 1, &classic, VK_NULL_HANDLE));
  else
    MUST(vkQueueSubmit2(vk.queue, 1, &modern, VK_NULL_HANDLE));
  if (group.commandBufferCount != count) quit("a layer has changed the batch");
}

// The work waits for a value that the host gives only after the submit.
static void submit_and_signal(void) {
  static uint64_t value;
  value++;
  VkTimelineSemaphoreSubmitInfo values = {.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                          .waitSemaphoreValueCount = 1,
                                          .pWaitSemaphoreValues = &value};
  VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                        .pNext = &values,
                        .waitSemaphoreCount = 1,
                        .pWaitSemaphores = &timeline,
                        .pWaitDstStageMask = &all,
                        .commandBufferCount = current.count,
                        .pCommandBuffers = current.buffers};
  MUST(vkQueueSubmit(vk.queue, 1, &batch, VK_NULL_HANDLE));
  VkSemaphoreSignalInfo signal = {
      .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline, .value = value};
  MUST(vkSignalSemaphore(vk.device, &signal));
}

static void submit_frame(void) {
  if (is("signalled-later")) {
    submit_and_signal();
  } else if (is("crossed")) {
    // The queue's label begins while "one" is open, and outlasts it.
    VkDebugUtilsLabelEXT label = label_of("rest");
    submit_buffers(current.buffers, 1);
    DEBUG_CALL(vkQueueBeginDebugUtilsLabelEXT)(vk.queue, &label);
    submit_buffers(current.buffers + 1, SECTIONS - 1);
    DEBUG_CALL(vkQueueEndDebugUtilsLabelEXT)(vk.queue);
  } else if (is("twice")) {
    submit_buffers((VkCommandBuffer[]){current.buffers[0], current.buffers[0]}, 2);
  } else if (is("queue-labels")) {
    for (int i = 0; i < SECTIONS; i++) {
      VkDebugUtilsLabelEXT label = label_of(NAMES[i]);
      DEBUG_CALL(vkQueueBeginDebugUtilsLabelEXT)(vk.queue, &label);
      submit_buffers(&current.buffers[i], 1);
      DEBUG_CALL(vkQueueEndDebugUtilsLabelEXT)(vk.queue);
    }
  } else {
    submit_buffers(current.buffers, current.count);
  }
}

// With a negative section, no work.
static double time_fenced(int section) {
  VkCommandBuffer commands = begin_commands(&vk);
  if (section >= 0) record_alone(commands, section);
  struct timespec began, ended;
  clock_gettime(CLOCK_MONOTONIC, &began);
  submit(&vk, commands);
  finish(&vk);
  clock_gettime(CLOCK_MONOTONIC, &ended);
  return (double)(ended.tv_sec - began.tv_sec) * 1e3 +
         (double)(ended.tv_nsec - began.tv_nsec) / 1e6;
}

static void print_references(void) {
  for (int round = 0; round < REFERENCE_ROUNDS; round++)
    for (int i = 0; i < SECTIONS; i++)
      printf("%s %f\n", NAMES[i], time_fenced(i) - time_fenced(-1));
}

static void compile_and_allocate(void) {
  vkDestroyPipeline(vk.device, target.pipeline, NULL);
  make_draw_pipeline(&vk, &target);
  VkMemoryAllocateInfo more = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .allocationSize = 1 << 20};
  VkDeviceMemory kept;
  MUST(vkAllocateMemory(vk.device, &more, NULL, &kept));
  VkDebugUtilsObjectNameInfoEXT name = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                        .objectType = VK_OBJECT_TYPE_DEVICE_MEMORY,
                                        .objectHandle = (uint64_t)kept,
                                        .pObjectName = "leak"};
  DEBUG_CALL(vkSetDebugUtilsObjectNameEXT)(vk.device, &name);
}

int main(int argc, char **argv) {
  if (argc < 3) quit("usage: labelled FORM FRAMES [OPTION...]");
  arguments = argv;
  if (option("draws=")) unit.draws = (int)strtol(option("draws="), NULL, 10);
  if (option("dispatches=")) unit.dispatches = (int)strtol(option("dispatches="), NULL, 10);
  open_modern_device();
  bool is_dynamic = strstr(argv[1], "dynamic") || is("suspended");
  target = open_draws_as(&vk, is_dynamic, strstr(argv[1], "multiview") ? 3 : 0);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = vk.family};
  for (int i = 0; i < SECTIONS; i++)
    MUST(vkCreateCommandPool(vk.device, &pool, NULL, &current.pools[i]));

  if (option("reference")) print_references();
  frames_left = option("reference") ? 0 : strtol(argv[2], NULL, 10);
  for (; frames_left > 0; frames_left--) {
    if (option("compiles")) compile_and_allocate();
    if (!current.count || !(is("reused") || is("twice") || option("kept"))) record_frame();
    submit_frame();
    if (!is("reused") || frames_left % 3 == 1) MUST(vkQueueWaitIdle(vk.queue));
  }

  for (int i = 0; i < SECTIONS; i++)
    vkDestroyCommandPool(vk.device, current.pools[i], NULL);
  vkDestroySemaphore(vk.device, timeline, NULL);
  close_draws(&vk, &target);
  close_engine(&vk);
  return 0;
}
