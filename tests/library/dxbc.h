// Assembles a compute shader as DXBC, since Wine 8's HLSL compiler builds none. In HLSL:
//
//   RWBuffer<uint> values : register(u0);
//   [numthreads(64, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
//     uint x = id.x;
//     for (uint left = TURNS; left != 0; left--) x = x * DXBC_FACTOR + left;
//     values[id.x] = x;
//   }
#pragma once

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DXBC_FACTOR = 1664525, DXBC_THREADS = 64, DXBC_CHECKSUM_AT = 1, DXBC_SUMMED_FROM = 5 };

typedef struct dxbc {
  uint32_t words[512];
  uint32_t count;
} dxbc;

// Direct3D's checksum is MD5 with a padding of its own, so no library's whole MD5 will do.
static inline void md5_block(uint32_t state[4], const uint32_t block[16]) {
  static const int SHIFTS[4][4] = {
      {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  for (int i = 0; i < 64; i++) {
    const uint32_t mixed[] = {(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)};
    const int word[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
    int round = i / 16, shift = SHIFTS[round][i % 4];
    uint32_t sum =
        a + mixed[round] + block[word[round] % 16] + (uint32_t)(fabs(sin(i + 1)) * 0x1p32);
    a = d;
    d = c;
    c = b;
    b += sum << shift | sum >> (32 - shift);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
}

static inline void dxbc_sign(dxbc *code) {
  uint32_t state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476}, last[16] = {0};
  const uint32_t *words = code->words + DXBC_SUMMED_FROM;
  uint32_t left = code->count - DXBC_SUMMED_FROM, bits = 32 * left;
  for (; left >= 16; left -= 16, words += 16)
    md5_block(state, words);
  uint32_t start = left < 14 ? 1 : 0; // whether the rest fits between the two lengths
  memcpy(last + start, words, 4 * left);
  last[start + left] = 0x80;
  if (start == 0) {
    md5_block(state, last);
    memset(last, 0, sizeof last);
  }
  last[0] = bits;
  last[15] = bits >> 2 | 1;
  md5_block(state, last);
  memcpy(code->words + DXBC_CHECKSUM_AT, state, sizeof state);
}

static inline void dxbc_add(dxbc *code, const uint32_t *words, size_t bytes) {
  memcpy(code->words + code->count, words, bytes);
  code->count += (uint32_t)(bytes / 4);
}

static inline void dxbc_instruction(dxbc *code, const uint32_t *words, size_t bytes) {
  uint32_t opcode_at = code->count;
  dxbc_add(code, words, bytes);
  code->words[opcode_at] |= (uint32_t)(bytes / 4) << 24;
}

#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__})
#define TAG(name) ((uint32_t)((name)[0] | (name)[1] << 8 | (name)[2] << 16 | (name)[3] << 24))

static inline void dxbc_add_program(dxbc *code, uint32_t turns) {
  // Tokens, by d3d11TokenizedProgramFormat.hpp. A register's is followed by its number.
  enum { BREAK_IF_ZERO = 3, ENDLOOP = 22, IADD = 30, IMAD = 35, LOOP = 48, MOV = 54, RET = 62 };
  enum { DCL_INPUT = 95, DCL_TEMPS = 104, DCL_THREAD_GROUP = 155, DCL_UAV = 156, STORE_UAV = 164 };
  enum { OF_BUFFER = 1 << 11, OF_UINTS = 0x4444, LITERAL = 0x4001 };
  enum { TEMP = 0x100000, UAV = 0x11e000, THREAD_ID = 0x20000 };
  enum { TO_X = 0x12, TO_Y = 0x22, TO_ALL = 0xf2, X = 0x0a, Y = 0x1a, XXXX = 0x06 };
  dxbc_instruction(code, WORDS(DCL_UAV | OF_BUFFER, UAV, 0, OF_UINTS));
  dxbc_instruction(code, WORDS(DCL_INPUT, THREAD_ID | TO_X));
  dxbc_instruction(code, WORDS(DCL_TEMPS, 1));
  dxbc_instruction(code, WORDS(DCL_THREAD_GROUP, DXBC_THREADS, 1, 1));
  dxbc_instruction(code, WORDS(MOV, TEMP | TO_X, 0, THREAD_ID | X));
  dxbc_instruction(code, WORDS(MOV, TEMP | TO_Y, 0, LITERAL, turns));
  dxbc_instruction(code, WORDS(LOOP));
  dxbc_instruction(code, WORDS(BREAK_IF_ZERO, TEMP | Y, 0));
  dxbc_instruction(code,
                   WORDS(IMAD, TEMP | TO_X, 0, TEMP | X, 0, LITERAL, DXBC_FACTOR, TEMP | Y, 0));
  dxbc_instruction(code, WORDS(IADD, TEMP | TO_Y, 0, TEMP | Y, 0, LITERAL, UINT32_MAX));
  dxbc_instruction(code, WORDS(ENDLOOP));
  dxbc_instruction(code, WORDS(STORE_UAV, UAV | TO_ALL, 0, THREAD_ID | XXXX, TEMP | XXXX, 0));
  dxbc_instruction(code, WORDS(RET));
}

static inline dxbc dxbc_assemble(uint32_t turns) {
  enum { SIZE_AT = 6, OFFSETS_AT = 8, CS_5_0 = 0x50050 };
  dxbc code = {0};
  // The checksum, a version, the size, and where each of three chunks begins.
  dxbc_add(&code, WORDS(TAG("DXBC"), 0, 0, 0, 0, 1, 0, 3, 0, 0, 0));
  code.words[OFFSETS_AT] = 4 * code.count;
  dxbc_add(&code, WORDS(TAG("ISGN"), 8, 0, 8)); // no inputs
  code.words[OFFSETS_AT + 1] = 4 * code.count;
  dxbc_add(&code, WORDS(TAG("OSGN"), 8, 0, 8)); // no outputs
  code.words[OFFSETS_AT + 2] = 4 * code.count;
  dxbc_add(&code, WORDS(TAG("SHEX"), 0));
  uint32_t program_at = code.count;
  dxbc_add(&code, WORDS(CS_5_0, 0));
  dxbc_add_program(&code, turns);
  code.words[program_at + 1] = code.count - program_at;
  code.words[program_at - 1] = 4 * (code.count - program_at);
  code.words[SIZE_AT] = 4 * code.count;
  dxbc_sign(&code);
  return code;
}
