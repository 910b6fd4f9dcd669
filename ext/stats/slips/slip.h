// The ways in which a right number becomes a wrong one. A new way is a row of the table in slip.c.
#ifndef OUTLIER_STATS_SLIPS_SLIP_H
#define OUTLIER_STATS_SLIPS_SLIP_H

#include "stats/relations/relation.h"

typedef enum {
  SLIP_SCALE,
  SLIP_SIGN,
  SLIP_UNIT,
  SLIP_DIGITS,  // one was mistyped, or two neighbours changed places
  SLIP_SWAP,    // with another cell of the row
  SLIP_CODE,    // a number that stands for a missing one was written
  SLIP_UNKNOWN, // anything else
  SLIP_KINDS
} SlipKind;

typedef struct {
  SlipKind kind;
  double rate;           // among cells, before anything is known of the table
  double factor, offset; // written = factor * right + offset, for a scale, a sign and a unit
  const char *words;     // for those: "1,000 times too large"
} SlipForm;

// The first of the table are these.
enum {
  SLIP_OF_SIGN,
  SLIP_OF_DIGITS,
  SLIP_OF_TYPO,
  SLIP_OF_SWAP,
  SLIP_OF_CODE,
  SLIP_OF_UNKNOWN,
  SLIP_COUNT = 24
};
INTERNAL const SlipForm *slip_at(int index);

// What a number may have been before a slip.
typedef struct {
  int slip;
  double share;     // of that slip's rate
  Interval numbers; // more than one only after a change of units, which rounds
} Origin;

enum { MAX_ORIGINS = SLIP_COUNT + MOST_DIGITS + 9 * 12 };

// Lists them for the slips of scale, sign, unit and digits. `step` is the column's at x.
INTERNAL int list_origins(double x, double step, Origin *origins);

#endif
