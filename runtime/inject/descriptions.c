#include "inject/descriptions.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/id_map.h"

enum { MOST_BYTES = 256 << 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  fg_id_map numbers;     // by hash
  FG_ARRAY(char) fields; // of them all, as the stream has them
  FG_ARRAY(size_t) ends; // of each one's fields
  bool failed;           // to add a field
} known;

uint64_t fg_hash(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): the bytes of a number
    hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
  return hash;
}

static uint64_t hash_text(uint64_t hash, const char *text) {
  return text ? fg_hash(hash, text, strlen(text) + 1) : hash;
}

static void add_field(const char *key, const char *value) {
  if (!value || !*value) return;
  size_t size = strlen(key) + strlen(value) + 2, count = known.fields.count;
  if (count + size > MOST_BYTES || !FG_RESERVE(known.fields, count + size)) {
    known.failed = true;
    return;
  }
  snprintf(known.fields.items + count, size, "%s=%s", key, value);
  known.fields.count += size;
}

static void add_number(const char *key, uint32_t value) {
  char text[16];
  snprintf(text, sizeof text, "%" PRIu32, value);
  if (value) add_field(key, text);
}

static void add_shader_fields(const void *description) {
  const fg_shader_description *shader = description;
  char hash[17];
  snprintf(hash, sizeof hash, "%016" PRIx64, shader->hash);
  add_field("hash", hash);
  add_field("label", shader->label);
  for (size_t i = 0; i < shader->uniform_count; i++)
    add_field("uniform", shader->uniforms[i]);
}

static void add_pass_fields(const void *description) {
  const fg_pass_description *pass = description;
  add_field("kind", pass->target.is_dispatch ? "dispatch" : "pass");
  add_field("label", pass->target.label);
  add_number("width", pass->target.width);
  add_number("height", pass->target.height);
  add_number("samples", pass->target.samples);
  for (size_t i = 0; i < FG_MAX_ATTACHMENTS; i++)
    add_field("format", pass->target.formats[i]);
  for (size_t i = 0; i < pass->shaders.count; i++)
    add_number("shader", pass->shaders.items[i]);
}

static uint32_t intern(uint64_t hash, void (*add_fields)(const void *), const void *description) {
  pthread_mutex_lock(&lock);
  uintptr_t number = (uintptr_t)fg_id_map_get(&known.numbers, hash);
  if (!number) {
    size_t start = known.fields.count;
    known.failed = false;
    add_fields(description);
    if (!known.failed && FG_PUSH(known.ends, known.fields.count)) {
      number = known.ends.count;
      fg_id_map_add(&known.numbers, hash, (void *)number); // NOLINT(performance-no-int-to-ptr)
    } else {
      known.fields.count = start;
    }
  }
  pthread_mutex_unlock(&lock);
  return (uint32_t)number;
}

uint32_t fg_describe_shader(const fg_shader_description *shader) {
  uint64_t hash = hash_text(shader->hash, shader->label);
  for (size_t i = 0; i < shader->uniform_count; i++)
    hash = hash_text(hash, shader->uniforms[i]);
  return intern(hash, add_shader_fields, shader);
}

uint32_t fg_describe_pass(const fg_pass_description *pass) {
  const struct fg_pass_target *target = &pass->target;
  uint32_t numbers[] = {target->width, target->height, target->samples, target->is_dispatch};
  uint64_t hash = hash_text(fg_hash(FG_HASH_START, numbers, sizeof numbers), target->label);
  for (size_t i = 0; i < FG_MAX_ATTACHMENTS; i++)
    hash = hash_text(hash, target->formats[i]);
  hash = fg_hash(hash, pass->shaders.items, pass->shaders.count * sizeof *pass->shaders.items);
  return intern(hash, add_pass_fields, pass);
}

uint64_t fg_described_shader_hash(uint32_t number) {
  static const char key[] = "hash="; // a shader's first field
  uint64_t hash = 0;
  pthread_mutex_lock(&lock);
  if (number > 0 && number <= known.ends.count) {
    const char *field = known.fields.items + (number > 1 ? known.ends.items[number - 2] : 0);
    if (strncmp(field, key, strlen(key)) == 0) hash = strtoull(field + strlen(key), NULL, 16);
  }
  pthread_mutex_unlock(&lock);
  return hash;
}

bool fg_pass_add_shader(fg_pass_description *pass, uint32_t shader) {
  size_t at = 0, count = pass->shaders.count;
  while (at < count && pass->shaders.items[at] < shader)
    at++;
  if (!shader || (at < count && pass->shaders.items[at] == shader)) return true;
  if (!FG_RESERVE(pass->shaders, count + 1)) return false;
  memmove(&pass->shaders.items[at + 1], &pass->shaders.items[at], (count - at) * sizeof shader);
  pass->shaders.items[at] = shader;
  pass->shaders.count++;
  return true;
}

void fg_descriptions_put(fg_stream_writer *writer) {
  pthread_mutex_lock(&lock);
  for (size_t next; (next = writer->descriptions_sent) < known.ends.count;) {
    size_t start = next ? known.ends.items[next - 1] : 0;
    if (!fg_stream_put_description(writer, known.fields.items + start,
                                   known.ends.items[next] - start))
      break;
  }
  pthread_mutex_unlock(&lock);
}
