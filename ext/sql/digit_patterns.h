// Numbers written as text, kept in a byte each. A column's cells share a few patterns, such as
// $0,000.00, and the number that a cell spells supplies the digits.
#ifndef OUTLIER_SQL_DIGIT_PATTERNS_H
#define OUTLIER_SQL_DIGIT_PATTERNS_H

#include "base/hash_index.h"
#include "sql/cell.h"

enum { MAX_PATTERNS = 128, LONGEST_PATTERN = 22 };

typedef struct {
  char text[LONGEST_PATTERN]; // with 0 for each digit, and padded with NULs
  unsigned char length, places;
} DigitPattern;

// Starts zeroed.
typedef struct {
  DigitPattern *patterns;
  HashIndex index;
  char spelled[LONGEST_PATTERN]; // what digit_pattern_spell() last gave
} DigitPatterns;

// The number of the pattern that text follows, given how it was parsed. NO_ENTRY if a pattern and a
// double could not give the text back.
INTERNAL int digit_pattern_of(Task *task, DigitPatterns *patterns, Cell text,
                              const ParsedNumber *parsed);

// The text again, valid until the next call.
INTERNAL Cell digit_pattern_spell(DigitPatterns *patterns, int pattern, double number);
INTERNAL void digit_patterns_end(DigitPatterns *patterns);

#endif
