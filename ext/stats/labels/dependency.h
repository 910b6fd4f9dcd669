// A column that nearly determines another, as a postcode does a city. The rows that share a label
// in the first make a group. A group is either pure, with one true label in the second and slips at
// some rate, or truly mixed, as a Dirichlet process would make it. The share of pure groups and the
// rate of slips are fitted by EM. An odd row is as likely to be wrong as its group is to be pure.
#ifndef OUTLIER_STATS_LABELS_DEPENDENCY_H
#define OUTLIER_STATS_LABELS_DEPENDENCY_H

#include "stats/labels/witness.h"

typedef struct {
  int32_t rows;
  int32_t usual, usual_rows; // the commonest label of the subject
  double pure_bits;          // the odds that the group is pure
} LabelGroup;

typedef struct {
  const LabelGroup *groups; // by label of the witness, in the arena; NULL on failure
  double law_bits;   // the odds that its odd rows are slips, and not the scatter of a mere tendency
  double pure_share; // of the groups
  bool has_credible_rate; // of slips: no higher than the table's other damage suggests
} Dependency;

// `damaged_share` is that of the table's labels which other checks have found wrong.
INTERNAL Dependency fit_dependency(Task *task, const Witness *witness, double damaged_share);

#endif
