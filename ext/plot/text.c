#include "plot/text.h"

#include "base/utf8.h"
#include "text/decimal.h"

static char *copy_printable(char *out, const char *limit, const char **text, const char *end) {
  while (*text < end && out + sizeof(Printable) < limit) {
    bool is_space = **text >= '\t' && **text <= '\r';
    Printable character = utf8_next_printable(text, end);
    for (const char *c = is_space ? " " : character.text; *c; c++) *out++ = *c;
  }
  return out;
}

Label label_of(const char *text, int64_t length) {
  enum { TAIL_BYTES = 20, TAIL_ROOM = 4 * TAIL_BYTES + (int)sizeof(Printable) + 4 };
  Label label = {""};
  const char *end = text + length, *limit = label.text + sizeof label.text;
  char *out = copy_printable(label.text, limit - TAIL_ROOM, &text, end);
  if (end - text > TAIL_BYTES) {
    out = (char *)memcpy(out, "...", 4) + 3;
    for (text = end - TAIL_BYTES; text < end && (*text & 0xC0) == 0x80;) text++;
  }
  copy_printable(out, limit, &text, end);
  return label;
}

Label label_of_number(double x) {
  Label label = {""};
  if (isnan(x)) return label;
  // Whole digits are all kept up to a size where nobody reads them.
  int digits = fabs(x) >= 1e6 && fabs(x) < 1e15 ? (int)log10(fabs(x)) + 1 : 6;
  sqlite3_snprintf(sizeof label.text, label.text, "%s",
                   isinf(x) ? (x < 0 ? "-Inf" : "Inf") : decimal_text_rounded(x, digits).text);
  return label;
}

static bool is_within(int32_t c, const int32_t (*ranges)[2], int count) {
  for (int i = 0; i < count; i++) {
    if (c >= ranges[i][0] && c <= ranges[i][1]) return true;
  }
  return false;
}

// The main blocks of Unicode's East Asian Width and of its combining marks.
double terminal_width(int32_t character) {
  static const int32_t wide[][2] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF},   {0xAC00, 0xD7A3},
                                    {0xF900, 0xFAFF}, {0xFE30, 0xFE6F},   {0xFF00, 0xFF60},
                                    {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
  static const int32_t unseen[][2] = {
      {0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}};
  if (is_within(character, unseen, COUNT_OF(unseen))) return 0;
  return 1 + is_within(character, wide, COUNT_OF(wide));
}

double font_width(int32_t character) {
  if (character >= 0x80) {
    double columns = terminal_width(character);
    return columns == 2 ? (character > 0xFFFF ? 1.3 : 1)
                        : columns * (character < 0x250 ? 0.72 : 0.9);
  }
  if (strchr(" !'(),-./:;I[\\]fijlrt|", character)) return 0.38;
  if (strchr("#%&+<=>@MW^mw~", character)) return 1;
  return character >= 'A' && character <= 'Z' ? 0.76 : 0.64;
}

double text_width(const char *text, CharacterWidth *measure) {
  double width = 0;
  for (const char *end = strchr(text, 0); text < end;) width += measure(utf8_next(&text, end));
  return width;
}

const char *text_fitting(const char *text, double room, CharacterWidth *measure) {
  for (const char *end = strchr(text, 0), *next = text; next < end; text = next) {
    if ((room -= measure(utf8_next(&next, end))) < -1e-9) break;
  }
  return text;
}

Label label_shortened(const char *text, double room, CharacterWidth *measure) {
  Label label;
  const char *end = strchr(text, 0), *head_end = end, *tail = end;
  if (text_width(text, measure) > room) {
    room -= text_width("...", measure);
    tail = head_end = text_fitting(text, floor(room * 0.6), measure);
    while (text_width(tail, measure) > room - floor(room * 0.6)) utf8_next(&tail, end);
  }
  sqlite3_snprintf(sizeof label.text, label.text, "%.*s%s%s", (int)(head_end - text), text,
                   head_end < end ? "..." : "", tail);
  return label;
}

void append_markup_text(sqlite3_str *out, const char *text, int64_t length) {
  static const char special[] = "&<>\"";
  static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  for (const char *end = text + length; text < end;) {
    Printable character = utf8_next_printable(&text, end);
    const char *found = strchr(special, character.text[0]);
    sqlite3_str_appendall(out, found ? entities[found - special] : character.text);
  }
}
