// What the other columns of a row say about one of its labels.
#ifndef OUTLIER_STATS_LABELS_WITNESS_H
#define OUTLIER_STATS_LABELS_WITNESS_H

#include "base/hash_index.h"
#include "stats/labels/categorical.h"

// Cohen's kappa for each pair of columns: how far two rows that agree in one agree in the other,
// from 0 for chance to 1 for always. It is a cautious estimate, from a sample of pairs of rows.
typedef struct {
  const Categorical *columns;
  int count;
  float *kappa;     // [given * count + other]
  double *coverage; // by column: its repeated_share()
} Associations;

// In the arena.
INTERNAL Associations measure_associations(Task *task, const Categorical *columns, int count);

static inline double kappa_given(const Associations *associations, int given, int other) {
  return associations->kappa[(int64_t)given * associations->count + other];
}

// The rows that have one label in the witness and one in the subject.
typedef struct {
  int32_t own, subject, rows;
} LabelPair;

// A column that goes with the subject, and their cross table, without NO_LABEL.
typedef struct {
  int number;
  const Categorical *column, *subject;
  double predicts, is_predicted; // kappa given this column, and given the subject
  LabelPair *pairs;
  int64_t capacity;
  HashIndex index;                  // of the pairs, which it counts
  int32_t *own_rows, *subject_rows; // the table's margins, by label
} Witness;

enum { MOST_WITNESSES = 6 };

// Those that go best with the subject. Starts zeroed, and is ended whether or not it was called.
typedef struct {
  int count;
  Witness items[MOST_WITNESSES];
} Witnesses;

INTERNAL void call_witnesses(Task *task, const Associations *associations, int subject,
                             Witnesses *witnesses);
INTERNAL void witnesses_end(Witnesses *witnesses);

INTERNAL int32_t rows_with_both(const Witness *witness, int32_t own, int32_t subject);

// log2 of how much likelier a row's label in the witness is beside `label` in the subject than
// beside any. It is judged without `left_out` rows that are like this one in both columns.
INTERNAL double witness_bits(const Witness *witness, int32_t row, int32_t label, int32_t left_out);

// Witnesses are seldom independent, so only the strongest for and against are counted.
typedef struct {
  double bits_for, bits_against; // at least 0, and at most 0
} Testimony;

static inline void hear_witness(Testimony *testimony, double bits) {
  testimony->bits_for = max_real(testimony->bits_for, bits);
  testimony->bits_against = min_real(testimony->bits_against, bits);
}

#endif
