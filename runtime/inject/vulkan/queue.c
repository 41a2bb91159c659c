#include "inject/vulkan/queue.h"

#include <math.h>
#include <stdlib.h>

#include "inject/exit.h"
#include "inject/reporting.h"
#include "inject/vulkan/frames.h"
#include "inject/vulkan/replay.h"
#include "inject/vulkan/timelines.h"

enum { POLL_PAUSE_NS = 50000 };

static void take_part(void *self, fg_record *part) {
  const fg_vk_queue *queue = self;
  bool has_times = !part->dropped && !isnan(part->boundaries.items[0].gpu);
  const fg_vk_point *points = has_times ? queue->timer.read->points.items : NULL;
  for (size_t i = 0; points && i < part->boundaries.count; i++)
    if (points[i].is_untimed || points[0].is_untimed) part->boundaries.items[i].gpu = NAN;
  if (has_times) fg_vk_timer_send_draws(&queue->timer, part->index);
  fg_report_part(part, &queue->paths);
}

// Frames are sent when one ends, and not after every submit.
static bool check_for_loss(void *self) {
  const fg_vk_queue *queue = self;
  if (queue->session.lost) fg_report_lost();
  return true;
}

static fg_vk_queue *make_queue(fg_vk_device *device, VkQueue handle, size_t place) {
  fg_vk_queue *queue = calloc(1, sizeof *queue);
  if (!queue) return NULL;
  *queue = (fg_vk_queue){.handle = handle, .device = device, .number = place + 1};
  fg_frame_sink sink = {queue, take_part, check_for_loss};
  if (!fg_paths_init(&queue->paths) || !fg_session_init(&queue->session, &queue->timer.table,
                                                        queue->counters, &queue->paths, sink)) {
    fg_paths_free(&queue->paths);
    free(queue);
    return NULL;
  }
  pthread_mutex_init(&queue->lock, NULL);
  uint32_t family = device->queues[place].family;
  if (!fg_vk_timer_init(&queue->timer, device, family))
    queue->why_untimed = fg_vk_why_untimed(device, family);
  return queue;
}

void fg_vk_add_queue(fg_vk_device *device, VkQueue handle, uint32_t family, uint32_t index) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  for (size_t at = 0; handle && at < device->queue_count; at++) {
    if (fg_vk_find_queue(device, handle)) break;
    if (device->queues[at].family == family && device->queues[at].index == index &&
        !device->queues[at].state)
      device->queues[at].state = make_queue(device, handle, at);
  }
  pthread_mutex_unlock(&lock);
}

fg_vk_queue *fg_vk_find_queue(const fg_vk_device *device, VkQueue handle) {
  for (size_t at = 0; at < device->queue_count; at++) {
    fg_vk_queue *queue = device->queues[at].state;
    if (queue && queue->handle == handle) return queue;
  }
  return NULL;
}

static void free_queue(fg_vk_queue *queue) {
  const fg_vk_device *device = queue->device;
  // The program has waited for its own work, but not for the fence that follows it.
  if (fg_session_in_flight(&queue->session) > 0) device->next.vkQueueWaitIdle(queue->handle);
  fg_session_collect(&queue->session, 0);
  fg_session_free(&queue->session);
  device->next.vkDestroyCommandPool(device->handles.device, queue->timer.pool, NULL);
  fg_paths_free(&queue->paths);
  fg_vk_log_free(&queue->log);
  free(queue->pass.shaders.items);
  free(queue->points.items);
  fg_vk_free_draw_list(&queue->timed);
  free(queue->submitted.items);
  free(queue->readbacks.items);
  free(queue->batches.items);
  free(queue->buffers.items);
  pthread_mutex_destroy(&queue->lock);
  free(queue);
}

void fg_vk_free_queues(fg_vk_device *device) {
  for (size_t at = 0; at < device->queue_count; at++)
    if (device->queues[at].state) free_queue(device->queues[at].state);
  fg_report_send();
}

static void change_label(fg_vk_device *device, VkQueue handle, const char *name) {
  fg_vk_queue *queue = fg_vk_find_queue(device, handle);
  if (!queue || !fg_vk_use_naming(FG_VK_BY_LABELS)) return;
  pthread_mutex_lock(&queue->lock);
  fg_vk_catch_up(queue);
  if (name)
    fg_vk_push_section(queue, name, FG_VK_OF_QUEUE);
  else
    fg_vk_pop_section(queue, FG_VK_OF_QUEUE);
  pthread_mutex_unlock(&queue->lock);
}

void fg_vk_push_queue_label(fg_vk_device *device, VkQueue handle, const char *name) {
  change_label(device, handle, name ? name : "");
}

void fg_vk_pop_queue_label(fg_vk_device *device, VkQueue handle) {
  change_label(device, handle, NULL);
}

typedef struct collection {
  bool wait_for_all, is_first_poll;
  bool is_behind;
} collection;

// Another queue may rightly wait for many frames, on a semaphore or on a long job.
static bool is_far_behind(fg_vk_queue *queue, bool is_first_poll) {
  uint32_t *long_ago = &queue->parts_at_frame[(uint64_t)fg_open_frame % FG_VK_FRAMES_IN_FLIGHT];
  if (is_first_poll) {
    queue->most_in_flight = queue->session.frames_ended - *long_ago;
    *long_ago = queue->session.frames_ended;
  }
  return queue->number == 1 && fg_session_in_flight(&queue->session) > queue->most_in_flight;
}

static void poll_queues(fg_vk_device *device, void *argument) {
  collection *state = argument;
  for (size_t at = 0; at < device->queue_count; at++) {
    fg_vk_queue *queue = device->queues[at].state;
    if (!queue) continue;
    pthread_mutex_lock(&queue->lock);
    fg_session_collect(&queue->session, SIZE_MAX);
    bool is_behind = is_far_behind(queue, state->is_first_poll) ||
                     (state->wait_for_all && fg_session_in_flight(&queue->session) > 0);
    if (is_behind && !fg_vk_is_held_up(device)) state->is_behind = true;
    pthread_mutex_unlock(&queue->lock);
  }
}

static void end_owed_frame(fg_vk_device *device, void *unused) {
  (void)unused;
  fg_vk_end_owed_frame(device);
}

static void collect_at_exit(void) {
  if (fg_open_frame <= FG_NO_FRAME_YET) return;
  fg_vk_each_device(end_owed_frame, NULL);
  fg_vk_collect(true);
  fg_report_send();
}

// It holds no lock while it waits: the work may be waiting for what another thread has yet to
// submit.
void fg_vk_collect(bool wait_for_all) {
  static _Thread_local bool is_registered __attribute__((tls_model("initial-exec")));
  if (!is_registered) fg_at_thread_exit(collect_at_exit);
  is_registered = true;
  collection state = {.wait_for_all = wait_for_all, .is_first_poll = true};
  fg_vk_each_device(poll_queues, &state);
  uint64_t deadline = state.is_behind ? fg_now() + FG_LATEST_RESULT_NS : 0;
  while (state.is_behind && fg_now() < deadline) {
    fg_sleep(POLL_PAUSE_NS);
    state.is_behind = state.is_first_poll = false;
    fg_vk_each_device(poll_queues, &state);
  }
}
