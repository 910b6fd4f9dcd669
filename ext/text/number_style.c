#include "text/number_style.h"

#include "base/utf8.h"
#include "text/characters.h"

#include <stdlib.h>

bool read_affixes(const char *text, int64_t length, const ParsedNumber *parsed, Affixes *out) {
  const char *start = text, *end = text + length;
  trim_blanks(&start, &end);
  int before = (int)(text + parsed->numeral_start - start),
      after = (int)(end - text - parsed->numeral_end);
  if (before >= LONGEST_AFFIX || after >= LONGEST_AFFIX) return false;
  *out = (Affixes){"", ""};
  memcpy(out->before, start, (size_t)before);
  memcpy(out->after, text + parsed->numeral_end, (size_t)after);
  return true;
}

// The parts of a plain numeral, such as 12.5e3.
typedef struct {
  const char *whole, *fraction, *exponent; // the last is "" or starts at the e
  int whole_digits, fraction_digits;
} Numeral;

static Numeral split_numeral(const char *text) {
  Numeral numeral = {.whole = text, .whole_digits = (int)strspn(text, "0123456789")};
  numeral.fraction = text + numeral.whole_digits + (text[numeral.whole_digits] == '.');
  numeral.fraction_digits = (int)strspn(numeral.fraction, "0123456789");
  numeral.exponent = numeral.fraction + numeral.fraction_digits;
  return numeral;
}

static char *write_without_mark(char *out, Numeral numeral) {
  long exponent = *numeral.exponent ? strtol(numeral.exponent + 1, NULL, 10) : 0;
  exponent -= numeral.fraction_digits;
  sqlite3_snprintf(48, out, exponent ? "%.*s%.*se%ld" : "%.*s%.*s", numeral.whole_digits,
                   numeral.whole, numeral.fraction_digits, numeral.fraction, exponent);
  return strchr(out, 0);
}

static char *write_whole_part(char *out, Numeral numeral, const NumberStyle *style) {
  for (int i = 0; i < numeral.whole_digits; i++) {
    int left = numeral.whole_digits - i;
    bool starts_group = style->in_lakhs ? left >= 3 && left % 2 == 1 : left % 3 == 0;
    if (i > 0 && starts_group && style->separator && !*numeral.exponent)
      out = utf8_write(out, style->separator);
    *out++ = numeral.whole[i];
  }
  return out;
}

static char *write_with_mark(char *start, Numeral numeral, const NumberStyle *style) {
  char mark = style->mark == MARK_COMMA ? ',' : '.';
  char *out = write_whole_part(start, numeral, style);
  int places = *numeral.exponent
                   ? numeral.fraction_digits
                   : (int)max_int(numeral.fraction_digits, min_int(style->places, DBL_DIG));
  if (places > 0) *out++ = mark;
  for (int i = 0; i < places; i++)
    *out++ = (char)(i < numeral.fraction_digits ? numeral.fraction[i] : '0');
  for (const char *c = numeral.exponent; *c; c++) *out++ = *c;
  if (!style->allows_two_readings && parse_number(start, out - start, MARK_ANY).has_two_readings) {
    if (places == 0) *out++ = mark;
    *out++ = '0';
  }
  return out;
}

void style_number(const NumberStyle *style, const char *plain, StyledNumber *out) {
  bool is_negative = *plain == '-';
  const Affixes *affixes = is_negative ? &style->negative : &style->positive;
  Numeral numeral = split_numeral(plain + is_negative);
  char *next = strchr(sqlite3_snprintf(LONGEST_AFFIX, out->text, "%s", affixes->before), 0);
  next = style->mark == MARK_BOTH ? write_without_mark(next, numeral)
                                  : write_with_mark(next, numeral, style);
  sqlite3_snprintf(LONGEST_AFFIX, next, "%s", affixes->after);
}
