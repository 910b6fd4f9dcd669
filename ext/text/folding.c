#include "text/folding.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "text/characters.h"

int32_t small_letter(int32_t c) {
  // From `first` to `last`, every `step`th character is a capital, `shift` before its small letter.
  static const struct {
    int32_t first, last, step, shift;
  } capitals[] = {
      {0xC0, 0xD6, 1, 32},   {0xD8, 0xDE, 1, 32},   {0x100, 0x12E, 2, 1},   {0x130, 0x130, 1, -199},
      {0x132, 0x136, 2, 1},  {0x139, 0x147, 2, 1},  {0x14A, 0x176, 2, 1},   {0x178, 0x178, 1, -121},
      {0x179, 0x17D, 2, 1},  {0x1A0, 0x1A4, 2, 1},  {0x1AF, 0x1AF, 1, 1},   {0x1CD, 0x1DB, 2, 1},
      {0x1DE, 0x1EE, 2, 1},  {0x1F8, 0x21E, 2, 1},  {0x222, 0x232, 2, 1},   {0x386, 0x386, 1, 38},
      {0x388, 0x38A, 1, 37}, {0x38C, 0x38C, 1, 64}, {0x38E, 0x38F, 1, 63},  {0x391, 0x3AB, 1, 32},
      {0x400, 0x40F, 1, 80}, {0x410, 0x42F, 1, 32}, {0x460, 0x480, 2, 1},   {0x48A, 0x4BE, 2, 1},
      {0x4C1, 0x4CD, 2, 1},  {0x4D0, 0x52E, 2, 1},  {0x1E00, 0x1E94, 2, 1}, {0x1EA0, 0x1EFE, 2, 1}};
  if (c < 0x80) return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  for (int i = 0; i < COUNT_OF(capitals) && c >= capitals[i].first; i++) {
    if (c <= capitals[i].last && (c - capitals[i].first) % capitals[i].step == 0)
      return c + capitals[i].shift;
  }
  return c;
}

bool is_any_letter(int32_t c) {
  if (c < 0xC0) return c >= 0 && c < 0x80 && is_letter((char)c);
  return c != 0xD7 && c != 0xF7 && !(c >= 0x2000 && c <= 0x303F);
}

TextSpan trimmed_span(TextSpan text) {
  trim_blanks(&text.next, &text.end);
  return text;
}

int32_t take_folded(TextSpan *text) {
  enum { FINAL_SIGMA = 0x3C2, SIGMA = 0x3C3 };
  int32_t c = (unsigned char)*text->next;
  if (c > ' ' && c < 0x80) {
    text->next++;
    return small_letter(c);
  }
  const char *start = text->next;
  text->next = skip_blanks(start, text->end);
  if (text->next > start) return ' ';
  int32_t character = utf8_next(&text->next, text->end);
  if (character == UTF8_INVALID) return -c;
  return character == FINAL_SIGMA ? SIGMA : small_letter(character);
}

uint64_t folded_hash(TextSpan text) {
  uint64_t hash = 1;
  for (text = trimmed_span(text); text.next < text.end;) {
    int32_t c = take_folded(&text);
    hash = hash_add_byte(hash, c ^ c / 256);
  }
  return hash_mix(hash);
}

bool same_when_folded(TextSpan a, TextSpan b) {
  a = trimmed_span(a);
  b = trimmed_span(b);
  while (a.next < a.end && b.next < b.end) {
    if (take_folded(&a) != take_folded(&b)) return false;
  }
  return a.next == a.end && b.next == b.end;
}

void fold_text(TextSpan text, Folded *out) {
  text = trimmed_span(text);
  out->length = 0;
  while (text.next < text.end && out->length < LONGEST_FOLDED) {
    out->characters[out->length++] = take_folded(&text);
  }
  if (text.next < text.end) out->length = 0;
}
