#include "plot/text.h"

#include "base/utf8.h"
#include "text/decimal.h"

// Copies from *text while there is room before `limit`, and moves *text on. Tabs and line breaks
// become spaces. Returns the end of the copy.
static char *copy_printable(char *out, const char *limit, const char **text, const char *end) {
  while (*text < end && out + sizeof(Printable) < limit) {
    bool is_space = **text >= '\t' && **text <= '\r';
    Printable character = utf8_next_printable(text, end);
    const char *shown = is_space ? " " : character.text;
    while (*shown) *out++ = *shown++;
  }
  return out;
}

static bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

Label label_of(const char *text, int64_t length) {
  // The last bytes are always shown. Each may be spelled \xNN, and "..." comes before them.
  enum { TAIL_BYTES = 20, TAIL_ROOM = 4 * TAIL_BYTES + (int)(sizeof(Printable) + sizeof "...") };
  Label label = {""};
  const char *end = text + length;
  const char *limit = label.text + sizeof label.text;
  char *out = copy_printable(label.text, limit - TAIL_ROOM, &text, end);
  if (end - text > TAIL_BYTES) {
    memcpy(out, "...", sizeof "...");
    out += strlen("...");
    text = end - TAIL_BYTES;
    while (text < end && is_utf8_continuation(*text)) text++;
  }
  copy_printable(out, limit, &text, end);
  return label;
}

Label label_of_number(double x) {
  Label label = {""};
  if (isnan(x)) return label;
  if (isinf(x)) return x < 0 ? (Label){"-Inf"} : (Label){"Inf"};
  bool keeps_whole_digits = fabs(x) >= 1e6 && fabs(x) < 1e15;
  int digits = keeps_whole_digits ? (int)log10(fabs(x)) + 1 : 6;
  sqlite3_snprintf(sizeof label.text, label.text, "%s", decimal_text_rounded(x, digits).text);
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
  static const int32_t zero_width[][2] = {
      {0x300, 0x36F}, {0x200B, 0x200F}, {0xFE00, 0xFE0F}, {0xFEFF, 0xFEFF}};
  if (is_within(character, zero_width, COUNT_OF(zero_width))) return 0;
  return is_within(character, wide, COUNT_OF(wide)) ? 2 : 1;
}

static double font_width_beyond_ascii(int32_t character) {
  double columns = terminal_width(character);
  if (columns == 0) return 0;
  if (columns == 2) return character > 0xFFFF ? 1.3 : 1; // emoji are wider than ideographs
  bool is_latin = character < 0x250;
  return is_latin ? 0.72 : 0.9;
}

double font_width(int32_t character) {
  if (character >= 0x80) return font_width_beyond_ascii(character);
  if (strchr(" !'(),-./:;I[\\]fijlrt|", character)) return 0.38;
  if (strchr("#%&+<=>@MW^mw~", character)) return 1;
  return character >= 'A' && character <= 'Z' ? 0.76 : 0.64;
}

double text_width(const char *text, CharacterWidth *measure) {
  double width = 0;
  const char *end = strchr(text, 0);
  while (text < end) width += measure(utf8_next(&text, end));
  return width;
}

const char *text_fitting(const char *text, double room, CharacterWidth *measure) {
  const double rounding_slack = 1e-9;
  const char *end = strchr(text, 0);
  while (text < end) {
    const char *next = text;
    room -= measure(utf8_next(&next, end));
    if (room < -rounding_slack) break;
    text = next;
  }
  return text;
}

Label label_shortened(const char *text, double room, CharacterWidth *measure) {
  Label label;
  if (text_width(text, measure) <= room) {
    sqlite3_snprintf(sizeof label.text, label.text, "%s", text);
    return label;
  }
  const double head_share = 0.6;
  room -= text_width("...", measure);
  double head_room = floor(room * head_share);
  const char *head_end = text_fitting(text, head_room, measure);
  const char *tail = head_end;
  const char *end = strchr(text, 0);
  while (text_width(tail, measure) > room - head_room) utf8_next(&tail, end);
  sqlite3_snprintf(sizeof label.text, label.text, "%.*s...%s", (int)(head_end - text), text, tail);
  return label;
}

void append_markup_text(sqlite3_str *out, const char *text, int64_t length) {
  static const char special[] = "&<>\"";
  static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
  const char *end = text + length;
  while (text < end) {
    Printable character = utf8_next_printable(&text, end);
    const char *found = strchr(special, character.text[0]);
    sqlite3_str_appendall(out, found ? entities[found - special] : character.text);
  }
}
