#include "base/utf8.h"

int32_t utf8_next(const char **cursor, const char *end) {
  static const int32_t least[] = {0, 0x80, 0x800, 0x10000};
  const unsigned char *bytes = (const unsigned char *)(*cursor)++;
  if (bytes[0] < 0x80) return bytes[0];
  int tail = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
  if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || end - *cursor < tail) return UTF8_INVALID;
  int32_t character = bytes[0] & (0x3F >> tail);
  for (int i = 1; i <= tail; i++) {
    if ((bytes[i] & 0xC0) != 0x80) return UTF8_INVALID;
    character = character << 6 | (bytes[i] & 0x3F);
  }
  bool surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < least[tail] || character > 0x10FFFF || surrogate) return UTF8_INVALID;
  *cursor += tail;
  return character;
}

char *utf8_write(char *out, int32_t character) {
  static const int leads[] = {0, 0xC0, 0xE0};
  int tail = (character >= 0x80) + (character >= 0x800);
  *out++ = (char)(leads[tail] | character >> 6 * tail);
  while (tail-- > 0) *out++ = (char)(0x80 | (character >> 6 * tail & 0x3F));
  return out;
}

bool utf8_is_printable(int32_t character) {
  bool control = character < 0x20 || (character >= 0x7F && character < 0xA0);
  bool reorders = (character >= 0x2028 && character <= 0x202E) || // line breaks, bidi overrides
                  (character >= 0x2066 && character <= 0x2069);
  return !control && !reorders && character != 0xFFFE && character != 0xFFFF;
}

Printable utf8_next_printable(const char **cursor, const char *end) {
  Printable shown = {""};
  const char *start = *cursor;
  if (utf8_is_printable(utf8_next(cursor, end))) {
    memcpy(shown.text, start, (size_t)(*cursor - start));
  } else {
    for (char *out = shown.text; start < *cursor; out += 4) {
      sqlite3_snprintf(5, out, "\\x%02X", (unsigned char)*start++);
    }
  }
  return shown;
}

void utf8_append_printable(sqlite3_str *out, const char *text, int64_t length) {
  for (const char *end = text + length; text < end;) {
    sqlite3_str_appendall(out, utf8_next_printable(&text, end).text);
  }
}
