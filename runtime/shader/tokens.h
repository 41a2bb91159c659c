// The tokens of GLSL that glslang has preprocessed, and so has no comments or macros.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

// A word, a number, a whole directive, or one other character.
typedef struct token {
  const char *start;
  size_t length; // 0 at the end of the text
} token;

static inline bool is_word_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

static inline token token_at(const char *text) {
  while (isspace((unsigned char)*text))
    text++;
  if (*text == '#') return (token){text, strcspn(text, "\n")};
  size_t length = 0;
  while (is_word_character(text[length]))
    length++;
  return (token){text, length || !*text ? length : 1};
}

static inline token after(token previous) {
  return token_at(previous.start + previous.length);
}

static inline bool is(token word, const char *text) {
  return strlen(text) == word.length && memcmp(text, word.start, word.length) == 0;
}

// `list` has words between spaces.
static inline bool is_among(token word, const char *list) {
  for (token listed = token_at(list); listed.length; listed = after(listed))
    if (listed.length == word.length && memcmp(listed.start, word.start, word.length) == 0)
      return true;
  return false;
}

static inline bool is_same(token one, token other) {
  return one.length == other.length && memcmp(one.start, other.start, one.length) == 0;
}
