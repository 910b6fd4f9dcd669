// The grammar: an opening (parenthesis, sign, currency), a numeral, and a closing (minus,
// unit, parenthesis). The numeral is tried with a decimal point, and then with a decimal comma.
#include "text/number.h"

#include "base/utf8.h"
#include "text/characters.h"
#include "text/decimal.h"
#include "text/missing.h"

enum { EXACT_DIGITS = 19, RIGHT_QUOTE = 0x2019 };

// Moves past a sign, and gives 1 or -1 for it; 0 if there is none.
static inline int read_sign(const char **text, const char *end) {
  if (*text == end) return 0;
  if (**text == '-' || **text == '+') return *(*text)++ == '-' ? -1 : 1;
  if (end - *text < 3 || memcmp(*text, "\xE2\x88\x92", 3) != 0) return 0; // U+2212, the minus sign
  *text += 3;
  return -1;
}

// A run of digits with what lay between them left out. `value` is exact up to EXACT_DIGITS.
typedef struct {
  uint64_t value;
  int64_t count;
} Digits;

// Moves past digits, adds them to the run, and counts them.
static inline int64_t read_digits(const char **text, const char *end, Digits *digits) {
  const char *start = *text, *next = start;
  uint64_t value = digits->value;
  for (; next < end && is_digit(*next); next++) value = value * 10 + (uint64_t)(*next - '0');
  *digits = (Digits){value, digits->count + (next - start)};
  *text = next;
  return next - start;
}

static bool can_group_digits(int32_t c, char mark) {
  return c == (mark == '.' ? ',' : '.') || c == '\'' || c == RIGHT_QUOTE || is_space(c);
}

// Moves past groups of three digits, each after the same separator. In the Indian style, commas
// part groups of two before a last one of three.
static void read_groups(const char **text, const char *end, char mark, Digits *digits,
                        ParsedNumber *out) {
  Digits run = *digits;
  bool may_be_lakhs = digits->count <= 2, has_pairs = false;
  int32_t separator = 0;
  for (const char *next = *text; next < end && !out->in_lakhs;) {
    int32_t c = (signed char)*next >= 0 ? *next++ : utf8_next(&next, end);
    if (separator ? c != separator : !can_group_digits(c, mark)) return;
    separator = c;
    int64_t size = read_digits(&next, end, &run);
    if (size == 2 && c == ',' && may_be_lakhs) {
      has_pairs = true;
      continue;
    }
    if (size != 3) return;
    may_be_lakhs = false;
    out->in_lakhs = has_pairs;
    out->separator = separator;
    *digits = run;
    *text = next;
  }
}

// Moves past an exponent, if there is one. A huge one is cut short of overflow.
static bool read_exponent(const char **text, const char *end, int64_t *exponent) {
  if (*text == end || (**text != 'e' && **text != 'E')) return false;
  const char *next = *text + 1;
  int sign = read_sign(&next, end);
  if (next == end || !is_digit(*next)) return false;
  for (; next < end && is_digit(*next); next++) {
    *exponent = min_int(*exponent * 10 + (*next - '0'), INT64_C(1) << 40);
  }
  if (sign < 0) *exponent = -*exponent;
  *text = next;
  return true;
}

// Reads as long a numeral as it can with one decimal mark. Returns its end, or NULL for none.
static inline const char *read_numeral(const char *start, const char *end, char mark, bool negative,
                                       ParsedNumber *out) {
  const char *text = start;
  Digits digits = {0};
  int64_t leading = read_digits(&text, end, &digits), decimals = 0, exponent = 0;
  bool may_group = leading >= 1 && leading <= 3 && *start != '0';
  if (may_group && text < end && *text != mark) read_groups(&text, end, mark, &digits, out);
  bool has_mark = text < end && *text == mark;
  if (has_mark) {
    text++;
    decimals = read_digits(&text, end, &digits);
    if (mark == ',' && decimals == 0) return NULL;
  }
  if (digits.count == 0) return NULL;
  const char *digits_end = text;
  if (has_mark || !out->separator) out->has_exponent = read_exponent(&text, end, &exponent);

  exponent -= decimals;
  bool is_modest = digits.count <= EXACT_DIGITS && exponent > -400 && exponent < 400;
  double size = is_modest ? decimal_value(digits.value, (int)exponent)
                          : decimal_value_of_text(start, digits_end, exponent);
  out->number = negative ? 0 - size : size; // -0 reads as 0
  out->digits = (int)digits.count;
  out->places = (int)max_int(-400, min_int(-exponent, 400));

  bool grouping_shows_mark = out->separator == ',' || out->separator == '.';
  if (has_mark || grouping_shows_mark) out->mark = mark == '.' ? MARK_POINT : MARK_COMMA;
  bool is_one_group = grouping_shows_mark && !has_mark && digits.count == leading + 3;
  bool could_be_one_group = may_group && decimals == 3 && !out->separator && !out->has_exponent;
  out->has_two_readings = is_one_group || could_be_one_group;
  bool is_whole = !has_mark && !out->has_exponent;
  out->is_code = is_whole && leading > 1 && *start == '0';
  out->is_integer = is_whole && size <= 0x1p63 && digits.value <= (uint64_t)INT64_MAX + negative;
  out->integer = (int64_t)(negative ? 0 - digits.value : digits.value);
  return text;
}

// What stands before the numeral.
typedef struct {
  int sign;
  bool in_parentheses;
  Unit currency;
} Opening;

// A sign or a parenthesis may stand on either side of a currency: -$5, $-5, ($5) and $(5).
static void read_sign_or_parenthesis(const char **text, const char *end, Opening *opening) {
  if (opening->sign) return;
  opening->in_parentheses = *text < end && **text == '(';
  *text += opening->in_parentheses;
  opening->sign = opening->in_parentheses ? -1 : read_sign(text, end);
}

static void read_opening(const char **text, const char *end, Opening *opening) {
  read_sign_or_parenthesis(text, end, opening);
  if (*text == end || is_digit(**text)) return;
  *text = read_currency(*text, end, &opening->currency);
  if (!opening->currency.kind) return;
  *text = skip_spaces(*text, end);
  read_sign_or_parenthesis(text, end, opening);
}

// Ledgers write 12.50- for -12.5. After a bare integer, as in an age of 65-, a dash means "and up".
static const char *read_trailing_minus(const char *text, const char *end, ParsedNumber *out) {
  if (text == end || *text != '-' || out->mark == MARK_ANY) return text;
  out->number = 0 - out->number;
  out->integer = (int64_t)(0 - (uint64_t)out->integer);
  return text + 1;
}

// Whether all that follows the numeral is a unit, and the parenthesis that was opened.
static bool read_closing(const char *text, const char *end, ParsedNumber *out) {
  bool is_open = out->in_parentheses;
  if (is_open && text < end && *text == ')') {
    is_open = false;
    text++;
  }
  text = read_unit_after(skip_spaces(text, end), end, &out->unit);
  return is_open ? end - text == 1 && *text == ')' : text == end;
}

OUT_OF_LINE static void read_word(const char *text, const char *end, ParsedNumber *out) {
  *out = (ParsedNumber){NAN, .status = NUMBER_UNREADABLE};
  if (text < end && is_digit(*text)) return; // a date, perhaps, but none of the words below
  if (spells_missing(text, end)) {
    out->status = NUMBER_MISSING;
    out->is_dash = is_lone_dash(text, end);
    return;
  }
  int sign = read_sign(&text, end);
  if (is_word(text, end, "Inf") || is_word(text, end, "Infinity")) {
    *out = (ParsedNumber){sign < 0 ? -INFINITY : INFINITY, .status = NUMBER_OK};
  }
}

void parse_quantity(const char *text, int64_t length, int mark, ParsedNumber *out) {
  const char *start = text, *end = text + length;
  trim_blanks(&start, &end);
  const char *numeral = start;
  Opening opening = {0};
  if (numeral < end && !is_digit(*numeral)) read_opening(&numeral, end, &opening);

  for (int tried = MARK_POINT; tried <= MARK_COMMA; tried++) {
    if (mark != MARK_ANY && mark != tried) continue;
    *out = (ParsedNumber){.unit = opening.currency, .in_parentheses = opening.in_parentheses};
    const char *rest =
        read_numeral(numeral, end, tried == MARK_POINT ? '.' : ',', opening.sign < 0, out);
    if (!rest) continue;
    const char *closing = opening.sign ? rest : read_trailing_minus(rest, end, out);
    if ((closing < end || opening.in_parentheses) && !read_closing(closing, end, out)) continue;
    out->numeral_start = (int)(numeral - text);
    out->numeral_end = (int)(rest - text);
    if (out->has_two_readings && unit_implies_decimal_point(&opening.currency)) {
      out->has_two_readings = false;
    }
    if (out->has_two_readings && out->separator == ',' && mark == MARK_ANY) {
      *out = (ParsedNumber){NAN, .status = NUMBER_AMBIGUOUS, .unit = out->unit,
                            .has_two_readings = true};
    }
    return;
  }
  read_word(start, end, out);
}

bool spells_bound(const char *text, int64_t length) {
  enum { AT_MOST = 0x2264, AT_LEAST = 0x2265 };
  const char *end = text + length;
  trim_blanks(&text, &end);
  int32_t sign = text < end ? utf8_next(&text, end) : 0;
  if (sign != '<' && sign != '>' && sign != AT_MOST && sign != AT_LEAST) return false;
  if (text < end && *text == '=') text++;
  ParsedNumber bound;
  parse_quantity(text, end - text, MARK_ANY, &bound);
  return bound.status == NUMBER_OK || bound.status == NUMBER_AMBIGUOUS;
}
