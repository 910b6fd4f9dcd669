#include "text/number.h"

#include "base/utf8.h"
#include "text/decimal.h"

static inline bool is_digit(char c) { return (unsigned char)(c - '0') < 10; }

// A space, or one of the no-break and thin spaces that group digits.
static bool is_space(int32_t c) {
  return c == ' ' || c == 0xA0 || c == 0x2007 || c == 0x2009 || c == 0x202F;
}

static bool is_blank(int32_t c) {
  return is_space(c) || (c >= '\t' && c <= '\r') || c == 0x3000 || c == 0xFEFF;
}

static inline bool is_visible_ascii(char c) { return c > ' ' && c < 0x7F; }

void trim_blanks(const char **text, const char **end) {
  if (*text < *end && is_visible_ascii(**text) && is_visible_ascii((*end)[-1])) return;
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

static bool is_word(const char *text, const char *end, const char *word) {
  int length = (int)strlen(word);
  return end - text == length && sqlite3_strnicmp(text, word, length) == 0;
}

static bool spells_missing(const char *text, const char *end) {
  static const char *const words[] = {"",    "NA",   "N/A",  "#N/A", "<NA>",
                                      "NaN", "NULL", "None", "\\N"};
  for (int i = 0; i < COUNT_OF(words); i++) {
    if (is_word(text, end, words[i])) return true;
  }
  return false;
}

// Moves past a sign, and says whether it was a minus.
static inline bool read_sign(const char **text, const char *end) {
  if (end - *text >= 3 && memcmp(*text, "\xE2\x88\x92", 3) == 0) { // U+2212
    *text += 3;
    return true;
  }
  if (*text == end) return false;
  bool minus = **text == '-';
  *text += minus | (**text == '+');
  return minus;
}

// A run of digits with what lay between them left out. `value` is exact for up to 19 of them.
typedef struct {
  uint64_t value;
  int64_t count;
} Digits;

static inline int64_t read_digits(const char **text, const char *end, Digits *digits) {
  const char *start = *text, *next = start;
  uint64_t value = digits->value;
  for (; next < end && is_digit(*next); next++) value = value * 10 + (uint64_t)(*next - '0');
  *digits = (Digits){value, digits->count + (next - start)};
  *text = next;
  return next - start;
}

// Moves past groups of three digits, each after the same separator, and returns that, or 0.
static int32_t read_groups(const char **text, const char *end, Digits *digits, char mark) {
  int32_t separator = 0;
  for (const char *next = *text; next < end; *text = next) {
    int32_t c = utf8_next(&next, end);
    bool separates = is_space(c) || c == '\'' || c == 0x2019 || c == (mark == '.' ? ',' : '.');
    Digits more = *digits;
    if (!separates || (separator && c != separator) || read_digits(&next, end, &more) != 3) break;
    separator = c;
    *digits = more;
  }
  return separator;
}

// False if what follows the digits is not an exponent. A huge one is cut short of overflow.
static bool read_exponent(const char *text, const char *end, int64_t *exponent) {
  if (*text != 'e' && *text != 'E') return false;
  text++;
  bool negative = read_sign(&text, end);
  const char *start = text;
  for (; text < end && is_digit(*text); text++) {
    *exponent = min_int(*exponent * 10 + (*text - '0'), INT64_C(1) << 40);
  }
  if (negative) *exponent = -*exponent;
  return text == end && text > start;
}

// Reads all of the text with one decimal mark, or returns false.
static inline bool read_numeral(const char *text, const char *end, char mark, ParsedNumber *out) {
  bool negative = read_sign(&text, end);
  const char *start = text;
  Digits digits = {0};
  int64_t leading = read_digits(&text, end, &digits), decimals = 0, exponent = 0;
  int32_t separator = 0;
  if (text < end && *text != mark && leading >= 1 && leading <= 3 && *start != '0') {
    separator = read_groups(&text, end, &digits, mark);
  }
  bool marked = text < end && *text == mark;
  if (marked) {
    text++;
    decimals = read_digits(&text, end, &digits);
    if (mark == ',' && decimals == 0) return false;
  }
  if (digits.count == 0) return false;
  if (text < end && ((separator && !marked) || !read_exponent(text, end, &exponent))) return false;

  exponent -= decimals;
  bool modest = digits.count <= 19 && exponent > -400 && exponent < 400;
  double size = modest ? decimal_value(digits.value, (int)exponent)
                       : decimal_value_of_text(start, text, exponent);
  bool whole = !marked && text == end;
  *out = (ParsedNumber){.status = NUMBER_OK, .number = size * (1 - 2 * negative) + 0.0};
  // Points that group thousands show that the decimal mark is a comma.
  if (marked || separator == '.') out->mark = mark == '.' ? MARK_POINT : MARK_COMMA;
  if (whole && size <= 0x1p63 && digits.value <= (uint64_t)INT64_MAX + negative) {
    out->is_integer = true;
    out->integer = (int64_t)(negative ? 0 - digits.value : digits.value);
  }
  out->may_be_whole = decimals == 3 && text == end && digits.count - decimals == leading &&
                      leading >= 1 && leading <= 3 && *start != '0';
  out->is_code = whole && leading > 1 && *start == '0';
  return true;
}

static ParsedNumber read_word(const char *text, const char *end) {
  if (spells_missing(text, end)) return (ParsedNumber){.status = NUMBER_MISSING, .number = NAN};
  bool negative = read_sign(&text, end);
  if (is_word(text, end, "Inf") || is_word(text, end, "Infinity")) {
    return (ParsedNumber){.status = NUMBER_OK, .number = negative ? -INFINITY : INFINITY};
  }
  return (ParsedNumber){.status = NUMBER_UNREADABLE, .number = NAN};
}

ParsedNumber parse_number(const char *text, int64_t length, int mark) {
  const char *end = text + length;
  trim_blanks(&text, &end);
  ParsedNumber point, comma;
  bool by_point = mark != MARK_COMMA && read_numeral(text, end, '.', &point);
  // Only a lone comma leaves room for doubt: 1.234 reads as SQL reads it.
  if (by_point && (point.mark || end - text < 5 || end[-4] != ',')) return point;
  bool by_comma = mark != MARK_POINT && read_numeral(text, end, ',', &comma);
  if (by_point && by_comma) return (ParsedNumber){.status = NUMBER_AMBIGUOUS, .number = NAN};
  return by_point ? point : by_comma ? comma : read_word(text, end);
}
