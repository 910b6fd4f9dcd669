#include "text/unit.h"

#include "base/utf8.h"
#include "text/characters.h"

enum { CENT = 0xA2, POUND = 0xA3, YEN = 0xA5, FIRST_CURRENCY = 0x20A0, LAST_CURRENCY = 0x20C0 };

static bool is_currency_sign(int32_t c) {
  return c == CENT || c == POUND || c == YEN || (c >= FIRST_CURRENCY && c <= LAST_CURRENCY);
}

// A dollar sign may follow two capitals, as in US$. Of the codes, the commonest are known, since
// any three capitals could as well start a serial number.
static const char *end_of_currency(const char *text, const char *end) {
  static const char *const codes[] = {"USD", "EUR", "GBP", "JPY", "CHF",
                                      "CAD", "AUD", "CNY", "INR", NULL};
  const char *next = text;
  while (next < end && next - text < 3 && is_capital(*next)) next++;
  if (next - text == 3) return is_among_words(text, next, codes) ? next : text;
  if (next == end) return text;
  if (*next == '$') return next + 1;
  return next == text && is_currency_sign(utf8_next(&next, end)) ? next : text;
}

// Returns `end`, or `text` if there is no room for it.
static const char *add_to_unit(Unit *unit, UnitKind kind, const char *text, const char *end) {
  size_t used = unit->kind ? strlen(unit->text) : 0;
  if (text == end || used + (size_t)(end - text) >= sizeof unit->text) return text;
  for (const char *c = text; c < end; c++) unit->text[used++] = *c;
  unit->kind = (unsigned char)kind;
  return end;
}

const char *read_currency(const char *text, const char *end, Unit *unit) {
  return add_to_unit(unit, UNIT_CURRENCY, text, end_of_currency(text, end));
}

// Letters, signs such as ° and µ, and what joins them in m/s or m^2.
static const char *end_of_unit_word(const char *text, const char *end) {
  static const char *const not_units[] = {"st", "nd", "rd", "th", "am",
                                          "pm", "e",  "e2", "e3", NULL};
  const char *word_end = text;
  bool has_letter = false;
  for (const char *next = text; next < end; word_end = next) {
    int32_t c = utf8_next(&next, end);
    bool is_sign = c > 0xA0 && !is_space(c) && utf8_is_printable(c);
    bool letter = is_sign || (c > 0 && c < 0x80 && is_letter((char)c));
    bool follows_letter = has_letter && (c == '^' || c == '.' || c == '2' || c == '3');
    if (!letter && !follows_letter && c != '/') break;
    has_letter |= letter;
  }
  return has_letter && !is_among_words(text, word_end, not_units) ? word_end : text;
}

// Four capitals or more, straight after a digit, are the rest of a code such as 2013PASS.
static bool continues_code(const char *text, const char *word_end) {
  const char *next = text;
  while (next < word_end && is_capital(*next)) next++;
  return is_digit(text[-1]) && next == word_end && next - text >= 4;
}

const char *read_unit_after(const char *text, const char *end, Unit *unit) {
  if (text == end) return text;
  if (*text == '%') return unit->kind ? text : add_to_unit(unit, UNIT_PERCENT, text, text + 1);
  const char *word_end = end_of_unit_word(text, end);
  if (continues_code(text, word_end)) return text;
  const char *currency_end = end_of_currency(text, end);
  if (currency_end == text || currency_end < word_end) {
    return add_to_unit(unit, UNIT_WORD, text, word_end);
  }
  return unit->kind ? text : add_to_unit(unit, UNIT_CURRENCY, text, currency_end);
}

bool unit_changes_scale(const Unit *unit) {
  static const char *const multipliers[] = {"k", "m", "b", "mn", "bn", "million", "billion", NULL};
  if (unit->kind != UNIT_WORD) return unit->kind == UNIT_PERCENT;
  const char *end = strchr(unit->text, 0);
  return is_among_words(end_of_currency(unit->text, end), end, multipliers);
}

bool unit_implies_decimal_point(const Unit *unit) {
  const char *text = unit->text;
  int32_t sign = utf8_next(&text, unit->text + sizeof unit->text);
  return sign == '$' || sign == POUND || sign == YEN;
}
