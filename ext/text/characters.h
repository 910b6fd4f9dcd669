// The kinds of character that numbers, times and names are made of, under any C locale.
#ifndef OUTLIER_TEXT_CHARACTERS_H
#define OUTLIER_TEXT_CHARACTERS_H

#include "base/host.h"

static inline bool is_digit(char c) { return (unsigned char)(c - '0') < 10; }
static inline bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool is_letter(char c) { return is_capital(c) || (c >= 'a' && c <= 'z'); }

// A space, or one of the no-break and thin spaces that group digits.
static inline bool is_space(int32_t c) {
  return c == ' ' || c == 0xA0 || c == 0x2007 || c == 0x2009 || c == 0x202F;
}

// Where the run of spaces that starts at `text` ends.
INTERNAL const char *skip_spaces(const char *text, const char *end);

// The same for blanks of any kind.
INTERNAL const char *skip_blanks(const char *text, const char *end);

INTERNAL void trim_any_blanks(const char **text, const char **end);

// Narrows text to what lies between its blanks: spaces, line breaks and byte-order marks.
static inline void trim_blanks(const char **text, const char **end) {
  bool is_trim = *text < *end && (signed char)**text > ' ' && (signed char)(*end)[-1] > ' ';
  if (!is_trim) trim_any_blanks(text, end);
}

// Whether the text is this word, or one of a list that ends in NULL, in any letter case.
INTERNAL bool is_word(const char *text, const char *end, const char *word);
INTERNAL bool is_among_words(const char *text, const char *end, const char *const *words);

#endif
