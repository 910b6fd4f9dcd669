// The sign or word that stands beside a number: $5, 5 %, 5 kg.
#ifndef OUTLIER_TEXT_UNIT_H
#define OUTLIER_TEXT_UNIT_H

#include "base/host.h"

typedef enum {
  UNIT_NONE,
  UNIT_CURRENCY,
  UNIT_PERCENT,
  UNIT_WORD // only a column that shares it shows that this is a unit, and not a slip
} UnitKind;

// Starts zeroed.
typedef struct {
  char text[15];      // padded with NULs
  unsigned char kind; // a UnitKind
} Unit;

static inline bool units_equal(const Unit *a, const Unit *b) { return !memcmp(a, b, sizeof *a); }

// Each reads a unit at `text` and returns where it ends, which is `text` if there is none. Only a
// currency can stand before a number. A word after a currency joins it, as in $5/h. For
// read_unit_after(), the number stands before `text`.
INTERNAL const char *read_currency(const char *text, const char *end, Unit *unit);
INTERNAL const char *read_unit_after(const char *text, const char *end, Unit *unit);

// True for % and for multipliers such as k, beside which a bare number may be on another scale.
INTERNAL bool unit_changes_scale(const Unit *unit);

// True for $, £ and ¥, whose users group thousands with commas.
INTERNAL bool unit_implies_decimal_point(const Unit *unit);

#endif
