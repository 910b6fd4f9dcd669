// What a piece of text says as a number.
#ifndef OUTLIER_TEXT_NUMBER_H
#define OUTLIER_TEXT_NUMBER_H

#include "base/host.h"

// Decimal marks, as bits, so that a column can collect those that its cells show.
enum { MARK_ANY = 0, MARK_POINT = 1, MARK_COMMA = 2, MARK_BOTH = 3 };

typedef enum { NUMBER_OK, NUMBER_MISSING, NUMBER_AMBIGUOUS, NUMBER_UNREADABLE } NumberStatus;

typedef struct {
  NumberStatus status;
  int mark;          // the decimal mark that the text shows, if any
  bool is_integer;   // no decimal mark or exponent, and within 64 bits
  bool is_code;      // digits with a leading zero, like 02139
  bool may_be_whole; // like 1.234, whose point could group thousands
  int64_t integer;
  double number; // NaN unless NUMBER_OK
} ParsedNumber;

// `mark` is the decimal mark, or MARK_ANY to accept either.
INTERNAL ParsedNumber parse_number(const char *text, int64_t length, int mark);

// Narrows text to what lies between its blanks.
INTERNAL void trim_blanks(const char **text, const char **end);

#endif
