// What a piece of text says as a number.
#ifndef OUTLIER_TEXT_NUMBER_H
#define OUTLIER_TEXT_NUMBER_H

#include "text/unit.h"

// Decimal marks, as bits, so that a column can collect those that its cells show.
enum { MARK_ANY = 0, MARK_POINT = 1, MARK_COMMA = 2, MARK_BOTH = 3 };

typedef enum {
  NUMBER_OK,
  NUMBER_MISSING,
  NUMBER_AMBIGUOUS, // like 1,234, whose comma may be a decimal mark or group thousands
  NUMBER_UNREADABLE
} NumberStatus;

typedef struct {
  double number;   // NaN unless NUMBER_OK
  int64_t integer; // if `is_integer`
  NumberStatus status;
  int mark; // the decimal mark that the text shows or, by its grouping, implies

  // How it was written. The numeral is the digits and what lies between them.
  Unit unit;
  int32_t separator; // between groups of digits, or 0
  int digits;        // in the numeral, not counting an exponent
  int places;        // decimal places, less the exponent: 2 in 1.25 and in 125e-2
  int numeral_start, numeral_end;
  bool is_integer;       // no decimal mark or exponent, and within 64 bits
  bool is_code;          // digits with a leading zero, like 02139
  bool has_two_readings; // like 1.234 or 1,234, so that it does not show its column's mark
  bool has_exponent;
  bool in_lakhs;       // grouped like 1,00,000
  bool in_parentheses; // an accountant's negative
  bool is_dash;        // missing, as a lone dash
} ParsedNumber;

// Reads a number with any unit. `mark` is the decimal mark, or MARK_ANY to accept either; 1.234
// then reads as it does in SQL.
INTERNAL void parse_quantity(const char *text, int64_t length, int mark, ParsedNumber *out);

// The same for a value on its own, whose unit can only be a currency or %.
static inline ParsedNumber parse_number(const char *text, int64_t length, int mark) {
  ParsedNumber parsed;
  parse_quantity(text, length, mark, &parsed);
  if (parsed.unit.kind != UNIT_WORD) return parsed;
  return (ParsedNumber){NAN, .status = NUMBER_UNREADABLE};
}

// Whether the text is a bound on a number, like <0.5, as a laboratory reports what it cannot
// measure.
INTERNAL bool spells_bound(const char *text, int64_t length);

#endif
