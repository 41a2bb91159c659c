// The Vulkan part, on a real driver under the validation layers, whose complaints fail the test.
#include <dlfcn.h>
#include <framegate/vulkan.h>

#include "setup/vulkan_setup.h"

#include "expect.h"

static engine vk;

// What lavapipe never does, laid over it, and options of the description. Zero changes nothing.
static struct {
  float period;
  uint32_t valid_bits;
  VkQueue queue;
  fg_vulkan_timer timer;
  bool compute_only, lost, has_budget, lacks_budget;
  uint64_t tick; // with valid_bits: the next that a query gives; they rise by 1000
} odd;

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  vkGetPhysicalDeviceProperties(device, properties);
  if (odd.period) properties->limits.timestampPeriod = odd.period;
}

static void get_families(VkPhysicalDevice device, uint32_t *count, VkQueueFamilyProperties *all) {
  vkGetPhysicalDeviceQueueFamilyProperties(device, count, all);
  if (all && odd.valid_bits) all[vk.family].timestampValidBits = odd.valid_bits % 64;
  if (all && odd.compute_only) all[vk.family].queueFlags = VK_QUEUE_COMPUTE_BIT;
}

static VkResult get_results(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                            size_t size, void *data, VkDeviceSize stride,
                            VkQueryResultFlags flags) {
  assert_false(flags & VK_QUERY_RESULT_WAIT_BIT);
  VkResult result = vkGetQueryPoolResults(device, pool, first, count, size, data, stride, flags);
  for (uint32_t i = 0; odd.valid_bits && i < count; i++, odd.tick += 1000)
    ((uint64_t *)data)[i] = odd.tick % ((uint64_t)1 << odd.valid_bits);
  return odd.lost ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult list_extensions(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                VkExtensionProperties *all) {
  if (!odd.has_budget && !odd.lacks_budget)
    return vkEnumerateDeviceExtensionProperties(device, layer, count, all);
  *count = odd.has_budget;
  if (all) *all = (VkExtensionProperties){VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
  return VK_SUCCESS;
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *memory) {
  (void)device;
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budgets = memory->pNext;
  assert_int_equal(budgets->sType, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
  memory->memoryProperties.memoryHeapCount = 2;
  memory->memoryProperties.memoryHeaps[1].flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
  for (uint64_t i = 0; i < 2; i++) {
    budgets->heapUsage[i] = 100 + i;
    budgets->heapBudget[i] = (8 + i) << 30;
  }
}

static PFN_vkVoidFunction get_device_proc(VkDevice device, const char *name) {
  if (strcmp(name, "vkGetQueryPoolResults") == 0) return (PFN_vkVoidFunction)get_results;
  return vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction get_proc(VkInstance instance, const char *name) {
#define REPLACE(real, ours) \
  if (strcmp(name, #real) == 0) return (PFN_vkVoidFunction)(ours)
  REPLACE(vkGetDeviceProcAddr, get_device_proc);
  REPLACE(vkGetPhysicalDeviceProperties, get_properties);
  REPLACE(vkGetPhysicalDeviceQueueFamilyProperties, get_families);
  REPLACE(vkEnumerateDeviceExtensionProperties, list_extensions);
  REPLACE(vkGetPhysicalDeviceMemoryProperties2, get_memory);
  return vkGetInstanceProcAddr(instance, name);
}

static fg_profiler *try_create(uint32_t family, uint32_t max_sections) {
  return fg_vulkan_create(&(fg_vulkan_desc){get_proc, vk.instance, vk.physical_device, vk.device,
                                            family, max_sections, .queue = odd.queue,
                                            .timer = odd.timer});
}

static fg_profiler *create(uint32_t max_sections) {
  fg_profiler *made = try_create(vk.family, max_sections);
  assert_non_null(made);
  return made;
}

static void destroy(fg_profiler *profiler) {
  finish(&vk);
  fg_profiler_destroy(profiler);
  memset(&odd, 0, sizeof odd);
}

static VkCommandBuffer begin(fg_profiler *profiler) {
  VkCommandBuffer commands = begin_commands(&vk);
  assert_true(fg_vulkan_set_commands(profiler, commands));
  assert_true(fg_frame_begin(profiler));
  return commands;
}

static bool section(fg_profiler *profiler, VkCommandBuffer commands, const char *name, int work) {
  bool begun = fg_section_begin(profiler, name);
  dispatch(&vk, commands, work);
  return fg_section_end(profiler) && begun;
}

static VkCommandBuffer record(fg_profiler *profiler, int work) {
  VkCommandBuffer commands = begin(profiler);
  assert_true(section(profiler, commands, "one", work));
  assert_true(section(profiler, commands, "four", 4 * work));
  assert_true(fg_frame_end(profiler));
  return commands;
}

UNIT_TEST(the_validation_layers_are_on) {
  assert_non_null(dlopen("libVkLayer_khronos_validation.so", RTLD_LAZY | RTLD_NOLOAD));
}

UNIT_TEST(four_times_the_work_reads_as_longer_with_frames_in_flight) {
  for (int compute_only = 0; compute_only < 2; compute_only++) {
    odd.queue = vk.queue;
    odd.compute_only = compute_only;
    fg_profiler *profiler = create(0);
    for (int i = 0; i < RATIO_FRAMES; i++)
      submit(&vk, record(profiler, 1));
    expect_four_times(profiler);
    destroy(profiler);
  }
}

UNIT_TEST(a_reused_query_does_not_give_its_old_value) {
  fg_profiler *profiler = create(0);
  submit(&vk, record(profiler, 0));
  expect_measured(profiler);
  VkCommandBuffer held = record(profiler, 0);
  finish(&vk);
  assert_null(fg_frame_poll(profiler));
  submit(&vk, held);
  expect_measured(profiler);
  destroy(profiler);
}

UNIT_TEST(sections_lie_in_render_passes_and_across_command_buffers) {
  VkRenderPassCreateInfo pass_info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                      .subpassCount = 1,
                                      .pSubpasses = &(VkSubpassDescription){0}};
  VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                .renderArea.extent = {8, 8}};
  MUST(vkCreateRenderPass(vk.device, &pass_info, NULL, &pass.renderPass));
  VkFramebufferCreateInfo target = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                    .renderPass = pass.renderPass,
                                    .width = 8,
                                    .height = 8,
                                    .layers = 1};
  MUST(vkCreateFramebuffer(vk.device, &target, NULL, &pass.framebuffer));

  odd.timer = FG_VULKAN_TIMER_SERIAL; // which records more there than async does
  fg_profiler *profiler = create(0);
  const int counts[] = {1, 200, 3, 300};
  for (int i = 0; i < 4; i++) {
    VkCommandBuffer first = begin(profiler), second = begin_commands(&vk);
    fg_section_begin(profiler, "both");
    fg_vulkan_set_commands(profiler, second);
    vkCmdBeginRenderPass(second, &pass, VK_SUBPASS_CONTENTS_INLINE);
    for (int j = 0; j < counts[i]; j++) {
      assert_true(fg_section_begin(profiler, "inside"));
      assert_true(fg_section_end(profiler));
    }
    vkCmdEndRenderPass(second);
    assert_true(fg_section_end(profiler));
    assert_true(fg_frame_end(profiler));
    submit(&vk, first);
    submit(&vk, second);
    expect_measured(profiler);
  }
  destroy(profiler);
  vkDestroyFramebuffer(vk.device, pass.framebuffer, NULL);
  vkDestroyRenderPass(vk.device, pass.renderPass, NULL);
}

UNIT_TEST(a_frame_that_is_never_submitted_is_dropped) {
  fg_profiler *profiler = create(2);
  for (int round = 0; round < 3; round++) {
    record(profiler, 0);
    record(profiler, 0);
    submit(&vk, record(profiler, 0));
    expect_dropped(profiler, "never came");
    expect_dropped(profiler, "never came");
    expect_measured(profiler);
  }
  for (int i = 0; i < 300; i++)
    record(profiler, 0);
  assert_int_equal(fg_profiler_totals(profiler)->in_flight, 256);
  submit(&vk, record(profiler, 0));
  assert_true(fg_profiler_wait(profiler));
  assert_int_equal(fg_profiler_totals(profiler)->measured, 4);
  assert_int_equal(fg_profiler_totals(profiler)->dropped, 306);
  destroy(profiler);
}

UNIT_TEST(misuse_writes_into_no_finished_command_buffer) {
  fg_profiler *profiler = create(2);
  expect_refused(fg_frame_begin(profiler), "fg_vulkan_set_commands");
  expect_refused(fg_vulkan_set_commands(profiler, NULL), "NULL");
  submit(&vk, record(profiler, 0));
  expect_refused(fg_frame_begin(profiler), "fg_vulkan_set_commands");
  expect_measured(profiler);

  submit(&vk, begin(profiler));
  finish(&vk);
  expect_refused(fg_frame_begin(profiler), "the last frame is still open");
  VkCommandBuffer commands = begin(profiler);
  for (int i = 1; i <= 3; i++)
    assert_int_equal(section(profiler, commands, "again", 0), i <= 2);
  expect_refused(fg_frame_end(profiler), "limit of 2 sections");
  submit(&vk, commands);
  submit(&vk, record(profiler, 0));
  expect_dropped(profiler, "still open");
  expect_dropped(profiler, "limit of 2 sections");
  expect_measured(profiler);

  submit(&vk, begin(profiler));
  destroy(profiler);
}

UNIT_TEST(ticks_are_masked_and_scaled) {
  odd.period = 52.0833F;
  odd.valid_bits = 36;
  odd.tick = ((uint64_t)1 << 36) - 1500;
  fg_profiler *profiler = create(0);
  submit(&vk, record(profiler, 0));
  const fg_frame *frame = next_frame(profiler);
  assert_null(frame->dropped);
  assert_true(fabs(frame->root->children->duration - 0.0520833) < 2e-6);
  assert_true(fabs(frame->root->duration - 5 * 0.0520833) < 2e-6);
  destroy(profiler);
}

UNIT_TEST(a_lost_device_ends_the_profiler) {
  fg_profiler *profiler = create(0);
  submit(&vk, record(profiler, 0));
  odd.lost = true;
  expect_refused(fg_profiler_wait(profiler), "the device is lost");
  expect_dropped(profiler, "never came");
  expect_refused(fg_frame_begin(profiler), "the device is lost");
  destroy(profiler);
}

UNIT_TEST(memory_comes_by_heap_or_not_at_all) {
  odd.lacks_budget = true;
  fg_profiler *profiler = create(0);
  expect_refused(fg_profiler_memory(profiler), "lacks VK_EXT_memory_budget");
  destroy(profiler);

  odd.has_budget = true;
  profiler = create(0);
  const fg_heap *heap = fg_profiler_memory(profiler);
  assert_false(heap->local);
  assert_int_equal(heap->usage, 100);
  assert_int_equal(heap->budget, (uint64_t)8 << 30);
  heap = heap->next;
  assert_true(heap->local);
  assert_int_equal(heap->usage, 101);
  assert_int_equal(heap->budget, (uint64_t)9 << 30);
  assert_null(heap->next);
  destroy(profiler);
}

UNIT_TEST(a_bad_description_is_refused) {
  expect_refused(fg_vulkan_create(&(fg_vulkan_desc){.get_proc = get_proc}), "are needed");
  expect_refused(try_create(99, 0), "queue_family is 99");
  expect_refused(try_create(vk.family, 100001), "over the limit");
  odd.timer = FG_VULKAN_TIMER_SERIAL + 1;
  expect_refused(try_create(vk.family, 0), "no fg_vulkan_timer");
  odd.timer = FG_VULKAN_TIMER_AUTO;
  odd.queue = vk.queue;
  odd.lost = true;
  expect_refused(try_create(vk.family, 0), "the device was lost");
  odd.valid_bits = 64; // reads as none
  expect_refused(try_create(vk.family, 0), "has no timestamps");
  destroy(NULL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_validation_layers_are_on),
      cmocka_unit_test(four_times_the_work_reads_as_longer_with_frames_in_flight),
      cmocka_unit_test(a_reused_query_does_not_give_its_old_value),
      cmocka_unit_test(sections_lie_in_render_passes_and_across_command_buffers),
      cmocka_unit_test(a_frame_that_is_never_submitted_is_dropped),
      cmocka_unit_test(misuse_writes_into_no_finished_command_buffer),
      cmocka_unit_test(ticks_are_masked_and_scaled),
      cmocka_unit_test(a_lost_device_ends_the_profiler),
      cmocka_unit_test(memory_comes_by_heap_or_not_at_all),
      cmocka_unit_test(a_bad_description_is_refused),
  };
  vk = open_engine();
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  close_engine(&vk);
  return failed;
}
