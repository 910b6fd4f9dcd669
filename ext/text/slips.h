// How likely one text is as a slip of the keys for another, and how likely as a word of its own.
// Both are in bits: -log2 of the chance.
#ifndef OUTLIER_TEXT_SLIPS_H
#define OUTLIER_TEXT_SLIPS_H

#include "base/hash_index.h"
#include "text/folding.h"

typedef struct {
  double bits;       // given that there is a slip; infinite if the texts are far apart, or the same
  int start, end;    // in the typed text, the whole words that differ
  bool is_single;    // one character is dropped, added or replaced, or two have changed places
  bool is_local;     // all that differs lies within a few characters
  bool is_exchange;  // two characters have changed places
  bool is_far_key;   // one letter stands for another that is not next to it on a keyboard
  bool splits_word;  // a space is added
  bool is_inner;     // a character is dropped or added inside a word
  bool is_numbering; // only digits differ, or a mark such as B, IV or A+
} Slip;

// Neither text is empty.
INTERNAL Slip slip_between(const Folded *meant, const Folded *typed);

// Predicts each character from the two before it, with Witten and Bell's smoothing. Starts zeroed.
typedef struct {
  HashIndex index; // of contexts, and of characters in a context
  struct GramCount *counts;
  int64_t capacity;
  int32_t words;
  int32_t characters, of_class[3]; // that were learnt: letters, digits and others
} LetterModel;

INTERNAL void letter_model_learn(Task *task, LetterModel *model, const Folded *text);

// For any text, even one that is to be judged.
INTERNAL void letter_model_count_words(Task *task, LetterModel *model, const Folded *text);

// Of the characters from `start` to `end`, and of what follows them.
INTERNAL double letter_model_bits(const LetterModel *model, const Folded *text, int start, int end);
INTERNAL void letter_model_end(LetterModel *model);

#endif
