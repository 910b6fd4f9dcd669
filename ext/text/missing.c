#include "text/missing.h"

#include "base/utf8.h"
#include "text/characters.h"

bool spells_null(const char *text, const char *end) {
  static const char *const words[] = {"",    "NA",  "N/A",  "#N/A", "<NA>", "n.a.",
                                      "n.a", "NaN", "NULL", "\\N",  NULL};
  return end - text <= 4 && is_among_words(text, end, words);
}

// The hyphen, Unicode's dashes, and its minus sign.
static bool is_dash(int32_t c) { return c == '-' || (c >= 0x2010 && c <= 0x2015) || c == 0x2212; }

static bool is_only_dashes_or_stars(const char *text, const char *end) {
  while (text < end) {
    int32_t c = utf8_next(&text, end);
    if (c != '*' && !is_dash(c)) return false;
  }
  return true;
}

bool spells_missing(const char *text, const char *end) {
  static const char *const words[] = {"None", "unknown", "unavailable", "missing",
                                      "?",    ".",       "..",          NULL};
  static const char *const spreadsheet_errors[] = {"#DIV/0!", "#VALUE!", "#REF!",   "#NAME?",
                                                   "#NUM!",   "#NULL!",  "#SPILL!", "#CALC!",
                                                   "#ERROR!", NULL};
  if (spells_null(text, end)) return true;
  return is_among_words(text, end, *text == '#' ? spreadsheet_errors : words) ||
         is_only_dashes_or_stars(text, end);
}

bool is_lone_dash(const char *text, const char *end) {
  return text < end && is_dash(utf8_next(&text, end)) && text == end;
}
