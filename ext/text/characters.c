#include "text/characters.h"

#include "base/utf8.h"

const char *skip_spaces(const char *text, const char *end) {
  const char *next = text;
  while (next < end && !is_digit(*next) && is_space(utf8_next(&next, end))) text = next;
  return text;
}

static bool is_blank(int32_t c) {
  return is_space(c) || (c >= '\t' && c <= '\r') || c == 0x3000 || c == 0xFEFF;
}

const char *skip_blanks(const char *text, const char *end) {
  const char *next = text;
  while (next < end && is_blank(utf8_next(&next, end))) text = next;
  return text;
}

void trim_any_blanks(const char **text, const char **end) {
  const char *last = *text;
  bool started = false;
  for (const char *next = *text; next < *end;) {
    const char *start = next;
    if (is_blank(utf8_next(&next, *end))) continue;
    if (!started) *text = start;
    started = true;
    last = next;
  }
  *end = last;
}

bool is_word(const char *text, const char *end, const char *word) {
  for (; text < end && *word; text++, word++) {
    bool same = is_letter(*word) ? (*text | 32) == (*word | 32) : *text == *word;
    if (!same) return false;
  }
  return text == end && !*word;
}

bool is_among_words(const char *text, const char *end, const char *const *words) {
  for (; *words; words++) {
    if (is_word(text, end, *words)) return true;
  }
  return false;
}
