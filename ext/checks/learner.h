// Learning a profile from a table less its errors. What is learnt must hold of the next table of
// the kind, so each statement leaves room for values that this one happens to lack.
#ifndef OUTLIER_CHECKS_LEARNER_H
#define OUTLIER_CHECKS_LEARNER_H

#include "checks/checks.h"

// A row of a profile.
typedef struct {
  const Column *column; // NULL for a statement on whole rows
  const char *property;
  Cell value, reason;
} Statement;

// Starts zeroed.
typedef struct {
  Statement *items;
  int64_t count, capacity;
  CellSet texts; // owns their bytes
} Statements;

// The dataset was read for a check_request().
INTERNAL void learn_profile(Task *task, const Arguments *arguments, const Dataset *data,
                            Statements *out);
INTERNAL void statements_end(Statements *statements);

typedef struct {
  Task *task;
  Inspection inspection; // with its findings merged
  GroupRows sample;      // the rows whose numbers were judged
  Statements *out;

  // By checked column: the sample's values, with NaN for each that has a finding; NULL for a column
  // of levels. They are as rules read them.
  double **trusted;
  CellSet relations; // as the text of rules
} Learner;

// The reason is a format of sqlite3_mprintf().
INTERNAL void add_statement(Learner *learner, Statement statement, const char *reason, ...);

// A surprise is more often a rare truth than an error, and the next table will have some too.
static inline bool is_taken_for_error(const Finding *finding) {
  return finding->is_sure ||
         (finding->cause != CAUSE_SURPRISE && finding->cause != CAUSE_DEPENDENCY &&
          finding->cause != CAUSE_RULE && finding->cause != CAUSE_FORMAT);
}

// Too few values show nothing of the next ones.
enum { FEWEST_TO_LEARN = 20 };

// How far more values of the kind can be expected to reach, on either side, but for a `chance`
// each. Reorders the values, of which there are at least FEWEST_TO_LEARN.
typedef struct {
  double least, greatest; // of these values
  double low, high;
} Reach;
INTERNAL Reach reach_of_values(Task *task, double *values, int64_t count, double chance);

INTERNAL void learn_column(Learner *learner, int number);
INTERNAL void learn_rules(Learner *learner);

#endif
