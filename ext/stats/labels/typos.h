// Which labels are mistyped copies of commoner ones. For a label v and a look-alike w,
//
//           rate of slips * rows of w * P(v | slip from w) * P(rows of v | slip)
//   odds = ---------------------------------------------------------------------- * witnesses
//                  true labels with about as many rows * P(v | true label)
//
// A true label is written afresh, with the letters that the column's other labels use, or is the
// sibling of one of them, as Iraq is of Iran. The rates of slips and of siblings are the column's.
#ifndef OUTLIER_STATS_LABELS_TYPOS_H
#define OUTLIER_STATS_LABELS_TYPOS_H

#include "stats/labels/witness.h"
#include "text/folding.h"

typedef struct {
  int32_t label, meant;
  double chance;       // that the label is a slip
  double chance_meant; // that it is one for `meant`
  bool is_plain;       // one edit, unlike a sibling's, and not too common for a slip
  bool may_be_right;   // and `meant` wrong: it has a space more, or differs much from a rare label
  int witness;         // a column that has v's rows down as w's; otherwise -1
  int32_t other_slips; // how many more of the column's labels are slips
} Typo;

typedef struct {
  Typo *items; // in the arena
  int32_t count;
} Typos;

// `texts` has each label's. Labels for which `is_sound` is set are never slips.
INTERNAL Typos find_typos(Task *task, const Associations *associations, int subject,
                          const TextSpan *texts, const bool *is_sound);

#endif
