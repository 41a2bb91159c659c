// Bytes as text.
#pragma once

#include <stdio.h>

static inline void fg_write_hex(FILE *out, const void *bytes, size_t size) {
  static const char DIGITS[] = "0123456789abcdef";
  for (const unsigned char *byte = bytes; size > 0; size--, byte++) {
    putc_unlocked(DIGITS[*byte >> 4], out);
    putc_unlocked(DIGITS[*byte & 15], out);
  }
}
