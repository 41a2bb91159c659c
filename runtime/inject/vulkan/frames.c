#include "inject/vulkan/frames.h"

#include "inject/commands.h"
#include "inject/picture.h"
#include "inject/reporting.h"
#include "inject/settings.h"
#include "inject/vulkan/queue.h"
#include "inject/window_placement.h"

// Engines keep threads that only wait for fences. Their waits hold no frame up.
static _Thread_local bool drives_frames __attribute__((tls_model("initial-exec")));

static void report_time(size_t call, uint64_t time) {
  uint32_t groups = fg_vk_call_table[call].groups;
  fg_counts counts = {.calls = &(fg_stream_call){fg_vk_call_table[call].name, time, 1},
                      .call_count = 1};
  for (; groups; groups &= groups - 1)
    counts.counters[__builtin_ctz(groups)] = time;
  fg_report_counts(&counts);
}

void fg_vk_report_call(size_t call, uint64_t began) {
  if (fg_vk_call_table[call].groups & 1U << FG_COUNTER_WAIT_RENDER && !drives_frames) return;
  uint64_t now = fg_vk_now(), counts = now > began ? now - began : 0;
  report_time(call, fg_stopwatch_nanoseconds(counts, fg_vk_nanoseconds_per_count()));
}

static bool report_source(const fg_vk_device *device, VkExtent2D size, bool is_main) {
  fg_stream_source source = {.api = "vulkan",
                             .renderer = device->names.renderer,
                             .vendor = device->names.vendor,
                             .version = device->names.version,
                             .mode = device->mode,
                             .flags = FG_SOURCE_PRELOADED,
                             .width = size.width,
                             .height = size.height,
                             .counters = FG_PROGRAM_COUNTERS,
                             .gauges = FG_PROGRAM_GAUGES};
  uint8_t uuid[FG_STREAM_UUID_SIZE];
  bool has_uuid = is_main && device->instance->version >= VK_API_VERSION_1_1 &&
                  fg_vulkan_read_uuid(
                      &device->handles,
                      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceProperties2), uuid);
  return fg_report_source(&source, has_uuid ? uuid : NULL, is_main);
}

static void begin_frames(fg_vk_device *device, VkExtent2D size) {
  fg_report_begin_frames();
  report_source(device, size, true);
  if (device->why_untimed) fg_report_unavailable("gpu", device->why_untimed);
  fg_report_unavailable("upload_bytes",
                        "Vulkan programs write to mapped memory, which passes no call");
  fg_report_unavailable("api_errors", "Vulkan's drivers do not check a program's calls");
  if (!device->get_budgets)
    fg_report_unavailable("memory_budget", "it needs VK_EXT_memory_budget and Vulkan 1.1");
}

bool fg_vk_note_work(fg_vk_device *device) {
  device->has_worked = true;
  if (fg_open_frame == FG_NO_FRAME_YET) fg_note_work_without_frames();
  if (fg_open_frame <= FG_NO_FRAME_YET || fg_windows_is_main(device)) return true;
  if (report_source(device, (VkExtent2D){0, 0}, false)) return true;
  fg_report_unavailable("gpu", "the program uses several devices");
  return false;
}

static void end_frame(const fg_vk_device *device) {
  if (device->get_budgets) {
    fg_stream_heap heaps[VK_MAX_MEMORY_HEAPS];
    size_t count =
        fg_vulkan_read_heaps(device->handles.physical_device, device->get_budgets, heaps);
    fg_report_heaps(heaps, count);
  }
  fg_report_end_frame();
}

static void pass_frames_on(void) {
  fg_vk_collect(fg_report_takes_turns());
  if (fg_report_send()) fg_report_await_turn();
}

static void after_delimiter(fg_vk_device *device, fg_swap_effect effect, VkExtent2D size) {
  device->has_worked = false;
  if (effect == FG_SWAP_ENDS_FRAME) end_frame(device);
  if (effect == FG_SWAP_ENDS_LOADING) begin_frames(device, size);
  if (effect != FG_SWAP_ASIDE) pass_frames_on();
}

static bool is_delimiter(fg_milestone call) {
  fg_note_milestone(call);
  return call == fg_settings_get()->delimiter && fg_vk_naming_in_use != FG_VK_BY_ENGINE;
}

static bool finish(void *unused) {
  (void)unused;
  fg_vk_collect(true);
  return false;
}

static void send_no_picture(void *unused) {
  (void)unused;
  fg_picture_send_problem("", "its frames end without a present");
}

static void end_frame_without_present(fg_vk_device *device, fg_swap_effect effect) {
  if (effect == FG_SWAP_ENDS_FRAME) {
    fg_commands_before_present(&(fg_presenter){NULL, finish, send_no_picture});
    fg_commands_after_present(0);
  }
  after_delimiter(device, effect, (VkExtent2D){0, 0});
}

// The device stands for a window.
static fg_swap_effect swap_without_window(const fg_vk_device *device) {
  return fg_windows_swap(&(fg_swap){.window = device, .owner = device});
}

void fg_vk_after_submit(fg_vk_device *device) {
  drives_frames = true;
  if (is_delimiter(FG_SUBMIT))
    end_frame_without_present(device, swap_without_window(device));
  else if (device->swapchain_count == 0 && atomic_exchange(&device->owes_frame_end, false))
    end_frame_without_present(device, FG_SWAP_ENDS_FRAME);
  else if (atomic_exchange(&device->has_unsent_frame, false))
    pass_frames_on();
}

// Programs wait far more often than they submit something new.
void fg_vk_after_wait(fg_vk_device *device) {
  if (is_delimiter(FG_WAIT) && atomic_exchange(&device->has_worked, false))
    end_frame_without_present(device, swap_without_window(device));
}

bool fg_vk_is_main_present(fg_vk_presenting *presenting, const fg_vk_swapchain *swapchain) {
  fg_vk_device *device = presenting->device;
  fg_swap_effect effect = FG_SWAP_ASIDE;
  if (is_delimiter(FG_SWAP)) {
    uint64_t area = (uint64_t)swapchain->size.width * swapchain->size.height;
    effect = fg_windows_swap(
        &(fg_swap){.window = swapchain->surface, .owner = device, .known_area = area});
  } else if (atomic_exchange(&device->owes_frame_end, false)) {
    effect = FG_SWAP_ENDS_FRAME;
  }
  if (effect == FG_SWAP_ASIDE) return false;
  if (effect == FG_SWAP_ENDS_LOADING) fg_placement_move(swapchain->surface);
  presenting->effect = effect;
  presenting->size = swapchain->size;
  return true;
}

void fg_vk_before_present(fg_vk_presenting *presenting, void (*send_picture)(void *), void *self) {
  drives_frames = true;
  if (presenting->effect == FG_SWAP_ENDS_FRAME)
    fg_commands_before_present(&(fg_presenter){self, finish, send_picture});
  presenting->began = fg_now();
}

void fg_vk_after_present(const fg_vk_presenting *presenting) {
  uint64_t took = fg_now() - presenting->began;
  if (presenting->effect == FG_SWAP_ENDS_FRAME) took = fg_commands_after_present(took);
  report_time(FG_VK_vkQueuePresentKHR, took);
  if (presenting->effect != FG_SWAP_ASIDE)
    after_delimiter(presenting->device, presenting->effect, presenting->size);
}

void fg_vk_end_owed_frame(fg_vk_device *device) {
  if (atomic_exchange(&device->owes_frame_end, false)) end_frame(device);
}

bool fg_vk_begin_linked_frame(fg_vk_device *device, const void *profiler) {
  fg_swap_effect effect =
      fg_windows_swap(&(fg_swap){.window = profiler, .owner = device, .is_linked = true});
  if (effect == FG_SWAP_ASIDE) return false;
  if (effect == FG_SWAP_ENDS_LOADING) begin_frames(device, (VkExtent2D){0, 0});
  if (device->owes_frame_end) device->has_unsent_frame = true;
  fg_vk_end_owed_frame(device);
  return true;
}
