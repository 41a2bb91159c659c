// Walks the instructions of a SPIR-V module.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { FG_SPIRV_HEADER_WORDS = 5 };

typedef struct fg_spirv_words {
  const uint32_t *at, *end;
} fg_spirv_words;

static inline uint32_t fg_spirv_opcode(const uint32_t *instruction) {
  return *instruction & 0xFFFF;
}

static inline uint32_t fg_spirv_length(const uint32_t *instruction) {
  return *instruction >> 16;
}

// NULL at the end, or at one that is damaged.
static inline const uint32_t *fg_spirv_next(fg_spirv_words *module) {
  const uint32_t *instruction = module->at;
  if (instruction >= module->end) return NULL;
  size_t length = fg_spirv_length(instruction);
  if (length == 0 || length > (size_t)(module->end - instruction)) return NULL;
  module->at += length;
  return instruction;
}
