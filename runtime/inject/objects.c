#include "inject/objects.h"

#include <pthread.h>
#include <stdlib.h>

#include "inject/sources.h"

typedef struct fg_share_group {
  pthread_mutex_t lock;
  fg_id_map objects;
  unsigned users; // under the lock of the members
} fg_share_group;

// A context from its creation to its destruction, whether or not it is ever made current.
typedef struct member {
  const void *display, *handle;
  fg_share_group *group;
} member;

static pthread_mutex_t members_lock = PTHREAD_MUTEX_INITIALIZER;
static FG_ARRAY(member) members;

void fg_object_free_storage(fg_object *object) {
  fg_allocation_free(&object->allocation);
  fg_shared_allocation_release(object->shared_storage);
  object->shared_storage = NULL;
}

// It goes two deep at most: from a framebuffer to a view, and on to the texture that it shows.
static void release_object(void *released) { // NOLINT(misc-no-recursion)
  fg_object *object = released;
  if (!object || --object->references > 0) return;
  for (size_t slot = 0; slot < object->slots; slot++)
    release_object(object->held[slot]);
  fg_object_free_storage(object);
  fg_sources_free(object->sources);
  free(object);
}

// The group of that context, or else a new one.
static fg_share_group *join_group(const void *handle) {
  fg_share_group *group = NULL;
  for (size_t i = 0; i < members.count; i++)
    if (members.items[i].handle == handle) group = members.items[i].group;
  if (!group && (group = calloc(1, sizeof *group))) pthread_mutex_init(&group->lock, NULL);
  if (group) group->users++;
  return group;
}

static void leave_group(fg_share_group *group) {
  if (!group || --group->users > 0) return;
  fg_id_map_free(&group->objects, release_object);
  pthread_mutex_destroy(&group->lock);
  free(group);
}

void fg_objects_context_created(const void *display, const void *handle, const void *shared) {
  pthread_mutex_lock(&members_lock);
  fg_share_group *group = join_group(shared);
  if (group && !FG_PUSH(members, (member){display, handle, group})) leave_group(group);
  pthread_mutex_unlock(&members_lock);
}

void fg_objects_context_destroyed(const void *display, const void *handle) {
  pthread_mutex_lock(&members_lock);
  for (size_t i = members.count; i-- > 0;) {
    member *next = &members.items[i];
    if (handle ? next->handle != handle : next->display != display) continue;
    leave_group(next->group);
    *next = members.items[--members.count];
  }
  pthread_mutex_unlock(&members_lock);
}

bool fg_objects_init(fg_objects *objects, const void *handle) {
  pthread_mutex_lock(&members_lock);
  objects->shared = join_group(handle);
  pthread_mutex_unlock(&members_lock);
  return objects->shared != NULL;
}

void fg_objects_free(fg_objects *objects) {
  if (!objects->shared) return;
  fg_objects_lock(objects);
  fg_id_map_free(&objects->own, release_object);
  fg_objects_unlock(objects);
  pthread_mutex_lock(&members_lock);
  leave_group(objects->shared);
  pthread_mutex_unlock(&members_lock);
}

void fg_objects_lock(fg_objects *objects) {
  pthread_mutex_lock(&objects->shared->lock);
}

void fg_objects_unlock(fg_objects *objects) {
  pthread_mutex_unlock(&objects->shared->lock);
}

// Objects that only refer to others are never shared.
static fg_id_map *owner_of(fg_objects *objects, GLenum kind) {
  bool is_own = kind == GL_FRAMEBUFFER || kind == GL_VERTEX_ARRAY || kind == GL_PROGRAM_PIPELINE ||
                kind == GL_TRANSFORM_FEEDBACK;
  return is_own ? &objects->own : &objects->shared->objects;
}

static uint64_t key_of(GLenum kind, GLuint name) {
  return (uint64_t)kind << 32 | name;
}

fg_object *fg_object_find(fg_objects *objects, GLenum kind, GLuint name) {
  return fg_id_map_get(owner_of(objects, kind), key_of(kind, name));
}

fg_object *fg_object_find_code(fg_objects *objects, GLuint name) {
  fg_object *shader = fg_object_find(objects, GL_SHADER, name);
  return shader ? shader : fg_object_find(objects, GL_PROGRAM, name);
}

static size_t slots_of(GLenum kind) {
  if (kind == GL_VERTEX_ARRAY) return FG_VERTEX_ARRAY_SLOTS;
  if (kind == GL_FRAMEBUFFER) return FG_MAX_ATTACHMENTS;
  if (kind == GL_TRANSFORM_FEEDBACK) return FG_FEEDBACK_SLOTS;
  return kind == GL_TEXTURE ? 1 : 0;
}

fg_object *fg_object_need(fg_objects *objects, GLenum kind, GLuint name) {
  fg_object *object = fg_object_find(objects, kind, name);
  if (object) return object;
  object = calloc(1, sizeof *object + slots_of(kind) * sizeof(fg_object *));
  if (!object || !fg_id_map_add(owner_of(objects, kind), key_of(kind, name), object)) {
    free(object);
    fg_allocations_spoil("out of memory");
    return NULL;
  }
  object->kind = kind;
  object->name = name;
  object->references = 1;
  object->slots = slots_of(kind);
  return object;
}

void fg_object_delete(fg_objects *objects, GLenum kind, GLuint name) {
  fg_object *object = fg_id_map_remove(owner_of(objects, kind), key_of(kind, name));
  if (object) object->is_deleted = true;
  release_object(object);
}

void fg_object_hold(fg_object *container, size_t slot, fg_object *object) {
  if (object) object->references++;
  release_object(container->held[slot]);
  container->held[slot] = object;
}
