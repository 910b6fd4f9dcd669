// Labels without their case and spacing. Latin, Greek and Cyrillic letters have a case; those of
// other scripts are compared as they are.
#ifndef OUTLIER_TEXT_FOLDING_H
#define OUTLIER_TEXT_FOLDING_H

#include "base/host.h"

// Borrowed UTF-8.
typedef struct {
  const char *next, *end;
} TextSpan;

// The small letter of a capital; any other character as it is.
INTERNAL int32_t small_letter(int32_t c);

// Takes all that lies past Latin-1 for a letter, but for punctuation and symbols.
INTERNAL bool is_any_letter(int32_t c);

INTERNAL TextSpan trimmed_span(TextSpan text);

// Takes the next character of trimmed text as a small letter, and a run of blanks as one space. A
// byte that is no UTF-8 gives a character of its own, below 0.
INTERNAL int32_t take_folded(TextSpan *text);

INTERNAL uint64_t folded_hash(TextSpan text);
INTERNAL bool same_when_folded(TextSpan a, TextSpan b);

enum { LONGEST_FOLDED = 250 };

typedef struct {
  int length; // 0 for text that is too long
  int32_t characters[LONGEST_FOLDED];
} Folded;

INTERNAL void fold_text(TextSpan text, Folded *out);

#endif
