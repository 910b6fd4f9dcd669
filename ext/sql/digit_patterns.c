#include "sql/digit_patterns.h"

#include "text/characters.h"
#include "text/decimal.h"

typedef struct {
  const DigitPattern *known;
  DigitPattern pattern;
} WantedPattern;

static inline bool is_wanted_pattern(const void *context, int32_t entry) {
  const WantedPattern *wanted = context;
  return memcmp(&wanted->known[entry], &wanted->pattern, sizeof(DigitPattern)) == 0;
}

int digit_pattern_of(Task *task, DigitPatterns *patterns, Cell text, const ParsedNumber *parsed) {
  if (text.length > LONGEST_PATTERN || parsed->digits > DBL_DIG || parsed->digits == 0)
    return NO_ENTRY;
  if (!patterns->patterns)
    patterns->patterns = task_alloc(task, MAX_PATTERNS, sizeof(DigitPattern));
  if (!patterns->patterns) return NO_ENTRY;

  WantedPattern wanted = {patterns->patterns, {.length = text.length, .places = parsed->places}};
  int digits = 0;
  uint32_t hash = 0;
  for (int i = 0; i < text.length; i++) {
    bool digit = is_digit(text.bytes[i]);
    wanted.pattern.text[i] = (char)(digit ? '0' : text.bytes[i]);
    digits += digit;
    hash = hash * 33 + (unsigned char)wanted.pattern.text[i];
  }
  if (digits != parsed->digits) return NO_ENTRY; // some are in an exponent or a unit

  int count = patterns->index.count;
  if (count == MAX_PATTERNS)
    return hash_index_find(&patterns->index, hash, is_wanted_pattern, &wanted);
  int entry = hash_index_add(task, &patterns->index, hash, is_wanted_pattern, &wanted);
  if (entry == count) patterns->patterns[entry] = wanted.pattern;
  return entry;
}

Cell digit_pattern_spell(DigitPatterns *patterns, int pattern, double number) {
  const DigitPattern *layout = &patterns->patterns[pattern];
  // With at most DBL_DIG digits, the two roundings on the way here add up to less than a half.
  int64_t digits = llround(fabs(number) * decimal_value(1, layout->places));
  for (int i = layout->length - 1; i >= 0; i--) {
    patterns->spelled[i] = layout->text[i];
    if (layout->text[i] != '0') continue;
    patterns->spelled[i] = (char)('0' + digits % 10);
    digits /= 10;
  }
  return (Cell){SQLITE_TEXT, layout->length, .bytes = patterns->spelled};
}

void digit_patterns_end(DigitPatterns *patterns) {
  sqlite3_free(patterns->patterns);
  hash_index_end(&patterns->index);
}
