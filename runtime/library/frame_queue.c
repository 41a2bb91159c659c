#include "library/frame_queue.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static const double MS_PER_NS = 1e-6;

struct fg_frame_slot {
  fg_frame frame;
  FG_ARRAY(fg_section) sections;
  char dropped[512];
  bool lent;
  fg_frame_slot *next;       // in the queue or the free list
  fg_frame_slot *next_owned; // every slot, wherever it is
};

static fg_frame_slot *dequeue(fg_frame_queue *queue) {
  fg_frame_slot *slot = queue->oldest;
  queue->oldest = slot->next;
  queue->waiting--;
  return slot;
}

static void keep_spare(fg_frame_queue *queue, fg_frame_slot *slot) {
  slot->next = queue->spare;
  queue->spare = slot;
}

static fg_frame_slot *take_slot(fg_frame_queue *queue) {
  if (queue->waiting == FG_MAX_UNREAD) {
    queue->discarded++;
    return dequeue(queue);
  }
  fg_frame_slot *slot = queue->spare;
  if (slot) {
    queue->spare = slot->next;
    return slot;
  }
  slot = calloc(1, sizeof *slot);
  if (!slot) return NULL;
  slot->next_owned = queue->owned;
  queue->owned = slot;
  return slot;
}

static void build_tree(fg_section *sections, const fg_record *record, const fg_paths *paths) {
  for (size_t i = 0; i < record->spans.count; i++) {
    const fg_span *span = &record->spans.items[i];
    const fg_boundary *begin = &record->boundaries.items[span->begin];
    const fg_boundary *end = &record->boundaries.items[span->end];
    sections[i] = (fg_section){
        .name = paths->nodes.items[span->path].name,
        .parent = i ? &sections[span->parent] : NULL,
        .start = begin->gpu * MS_PER_NS,
        .end = end->gpu * MS_PER_NS,
        .duration = (end->gpu - begin->gpu) * MS_PER_NS,
        .cpu_duration = (double)(end->cpu_net - begin->cpu_net) * MS_PER_NS,
    };
  }
  // Backwards, so that putting each at the head of its list leaves them in order.
  for (size_t i = record->spans.count; i-- > 1;) {
    fg_section *parent = &sections[record->spans.items[i].parent];
    sections[i].next = parent->children;
    parent->children = &sections[i];
  }
}

void fg_frame_queue_add(fg_frame_queue *queue, const fg_record *record, const fg_paths *paths,
                        uint64_t index, const char *dropped) {
  fg_frame_slot *slot = take_slot(queue);
  if (!slot || !FG_RESERVE(slot->sections, dropped ? 1 : record->spans.count)) {
    if (slot) keep_spare(queue, slot);
    queue->discarded++;
    return;
  }
  fg_section *root = slot->sections.items;
  slot->frame = (fg_frame){
      .index = index, .root = root, .frame_time = record->gauges[FG_GAUGE_FRAME_TIME] * MS_PER_NS};
  if (dropped) {
    snprintf(slot->dropped, sizeof slot->dropped, "%s", dropped);
    slot->frame.dropped = slot->dropped;
    *root = (fg_section){
        .name = "frame", .start = NAN, .end = NAN, .duration = NAN, .cpu_duration = NAN};
  } else {
    build_tree(root, record, paths);
  }
  slot->next = NULL;
  if (queue->oldest)
    queue->newest->next = slot;
  else
    queue->oldest = slot;
  queue->newest = slot;
  queue->waiting++;
}

const fg_frame *fg_frame_queue_take(fg_frame_queue *queue) {
  if (!queue->oldest) return NULL;
  fg_frame_slot *slot = dequeue(queue);
  slot->lent = true;
  return &slot->frame;
}

bool fg_frame_queue_give_back(fg_frame_queue *queue, const fg_frame *frame) {
  for (fg_frame_slot *slot = queue->owned; slot; slot = slot->next_owned) {
    if (&slot->frame != frame || !slot->lent) continue;
    slot->lent = false;
    keep_spare(queue, slot);
    return true;
  }
  return false;
}

void fg_frame_queue_free(fg_frame_queue *queue) {
  for (fg_frame_slot *next, *slot = queue->owned; slot; slot = next) {
    next = slot->next_owned;
    free(slot->sections.items);
    free(slot);
  }
  *queue = (fg_frame_queue){0};
}

enum { NAME_COLUMN = 32 };

static void print_line(const fg_section *section, const char *name, int depth, FILE *file) {
  int indent = 2 * depth;
  fprintf(file, "%*s%-*s", indent, "", indent < NAME_COLUMN ? NAME_COLUMN - indent : 0, name);
  if (isnan(section->duration))
    fprintf(file, "  gpu  unavailable");
  else
    fprintf(file, "  gpu %9.3f ms", section->duration);
  fprintf(file, "  cpu %9.3f ms\n", section->cpu_duration);
}

void fg_frame_print(const fg_frame *frame, FILE *file) {
  if (!frame || !file) return;
  char title[32];
  snprintf(title, sizeof title, "frame %" PRIu64, frame->index);
  if (frame->dropped) {
    fprintf(file, "%s was dropped: %s\n", title, frame->dropped);
    return;
  }
  print_line(frame->root, title, 0, file);
  int depth = 1;
  for (const fg_section *section = frame->root->children; section;) {
    print_line(section, section->name, depth, file);
    if (section->children) {
      section = section->children;
      depth++;
      continue;
    }
    for (; !section->next && section->parent; depth--)
      section = section->parent;
    section = section->next;
  }
}
