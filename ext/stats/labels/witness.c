#include "stats/labels/witness.h"

#include "base/random.h"
#include "stats/grouping.h"

enum { SAMPLED_PAIRS = 1000 };

typedef struct {
  int count;
  int32_t first[SAMPLED_PAIRS], second[SAMPLED_PAIRS];
} RowPairs;

// Takes rows at even steps among those whose label is repeated, each with another of that label.
static void sample_row_pairs(Task *task, const Categorical *column, double coverage,
                             RowPairs *pairs) {
  ArenaMark mark = arena_mark(task);
  int32_t *ends = arena_alloc_zeroed(task, column->labels, sizeof *ends);
  if (!ends) return;
  int32_t *arranged = arrange_by_group(task, column->of_row, column->rows, ends, column->labels);
  Random random = random_begin(0);
  double step = max_real(1, coverage * labelled_rows(column) / SAMPLED_PAIRS), place = 0;
  for (int32_t label = 1; label < column->labels && task_tick(task, 2); label++) {
    GroupRows rows = {arranged, ends[label - 1], column->counts[label]};
    if (rows.count < 2) continue;
    while (place < rows.count && pairs->count < SAMPLED_PAIRS) {
      int32_t other = ((int32_t)place + 1 + random_below(&random, rows.count - 1)) % rows.count;
      pairs->first[pairs->count] = group_row(rows, (int32_t)place);
      pairs->second[pairs->count++] = group_row(rows, other);
      place += step;
    }
    place -= rows.count;
  }
  sqlite3_free(arranged);
  arena_release(task, mark);
}

// kappa = 1 - pairs that differ / pairs that would by chance, less two standard errors.
static double kappa_over(const RowPairs *pairs, const Categorical *column) {
  int64_t differing = 0, unlike_rows = 0;
  int32_t labelled = labelled_rows(column);
  for (int i = 0; i < pairs->count; i++) {
    int32_t a = column->of_row[pairs->first[i]], b = column->of_row[pairs->second[i]];
    if (a == NO_LABEL || b == NO_LABEL) continue;
    differing += a != b;
    unlike_rows += labelled - column->counts[a];
  }
  if (unlike_rows == 0) return 0;
  double by_chance = (double)unlike_rows / labelled;
  return max_real(0, 1 - ((double)differing + 2 * sqrt((double)differing + 1)) / by_chance);
}

Associations measure_associations(Task *task, const Categorical *columns, int count) {
  float *kappa = arena_alloc_zeroed(task, (int64_t)count * count, sizeof *kappa);
  double *coverage = arena_alloc(task, count, sizeof *coverage);
  RowPairs *pairs = arena_alloc(task, 1, sizeof *pairs);
  for (int given = 0; given < count && task_ok(task); given++) {
    coverage[given] = repeated_share(&columns[given]);
    pairs->count = 0;
    if (coverage[given] > 0) sample_row_pairs(task, &columns[given], coverage[given], pairs);
    for (int other = 0; other < count && task_tick(task, pairs->count); other++) {
      if (other != given)
        kappa[(int64_t)given * count + other] = (float)kappa_over(pairs, &columns[other]);
    }
  }
  return (Associations){columns, count, kappa, coverage};
}

typedef struct {
  const LabelPair *pairs;
  int32_t own, subject;
} WantedPair;

static bool is_wanted_pair(const void *context, int32_t entry) {
  const WantedPair *wanted = context;
  return wanted->pairs[entry].own == wanted->own && wanted->pairs[entry].subject == wanted->subject;
}

static uint64_t pair_hash(int32_t own, int32_t subject) {
  return hash_mix((uint64_t)own << 32 | (uint32_t)subject);
}

static void count_pair(Task *task, Witness *witness, int32_t own, int32_t subject) {
  int32_t known = witness->index.count;
  WantedPair wanted = {witness->pairs, own, subject};
  int32_t entry =
      hash_index_add(task, &witness->index, pair_hash(own, subject), is_wanted_pair, &wanted);
  if (entry == known) {
    LabelPair *pairs =
        task_reserve(task, witness->pairs, &witness->capacity, known + 1, sizeof *pairs);
    if (!pairs) return;
    witness->pairs = pairs;
    pairs[entry] = (LabelPair){own, subject, 0};
  }
  if (entry == NO_ENTRY) return;
  witness->pairs[entry].rows++;
  witness->own_rows[own]++;
  witness->subject_rows[subject]++;
}

static void cross_tabulate(Task *task, Witness *witness) {
  witness->own_rows = task_alloc_zeroed(task, witness->column->labels, sizeof(int32_t));
  witness->subject_rows = task_alloc_zeroed(task, witness->subject->labels, sizeof(int32_t));
  for (int32_t row = 0; row < witness->column->rows && task_tick(task, 4); row++) {
    int32_t own = witness->column->of_row[row], subject = witness->subject->of_row[row];
    if (own != NO_LABEL && subject != NO_LABEL) count_pair(task, witness, own, subject);
  }
}

// A column that tells the subject's label counts for more than one that the subject tells.
static double worth_as_witness(const Associations *associations, int number, int subject) {
  return kappa_given(associations, number, subject) * sqrt(associations->coverage[number]) +
         kappa_given(associations, subject, number) / 2;
}

static bool is_called(const Witnesses *witnesses, int number) {
  for (int i = 0; i < witnesses->count; i++) {
    if (witnesses->items[i].number == number) return true;
  }
  return false;
}

void call_witnesses(Task *task, const Associations *associations, int subject,
                    Witnesses *witnesses) {
  const double least_worth = 0.1;
  while (witnesses->count < MOST_WITNESSES && task_ok(task)) {
    int best = -1;
    double best_worth = least_worth;
    for (int number = 0; number < associations->count; number++) {
      double worth = worth_as_witness(associations, number, subject);
      if (worth <= best_worth || is_called(witnesses, number)) continue;
      best = number;
      best_worth = worth;
    }
    if (best < 0) return;
    Witness *witness = &witnesses->items[witnesses->count++];
    *witness = (Witness){best, &associations->columns[best], &associations->columns[subject],
                         .predicts = kappa_given(associations, best, subject),
                         .is_predicted = kappa_given(associations, subject, best)};
    cross_tabulate(task, witness);
  }
}

void witnesses_end(Witnesses *witnesses) {
  for (int i = 0; i < witnesses->count; i++) {
    Witness *witness = &witnesses->items[i];
    hash_index_end(&witness->index);
    sqlite3_free(witness->pairs);
    sqlite3_free(witness->own_rows);
    sqlite3_free(witness->subject_rows);
  }
}

int32_t rows_with_both(const Witness *witness, int32_t own, int32_t subject) {
  WantedPair wanted = {witness->pairs, own, subject};
  int32_t entry =
      hash_index_find(&witness->index, pair_hash(own, subject), is_wanted_pair, &wanted);
  return entry == NO_ENTRY ? 0 : witness->pairs[entry].rows;
}

// Among n rows with one label a, of which k have b, a Dirichlet process gives
//   P(b | a) / P(b) = (k / P(b) + alpha) / (n + alpha),  where kappa = 1 / (1 + alpha).
// Bayes' rule makes that the same either way round, so `a` is whichever tells more of the other.
double witness_bits(const Witness *witness, int32_t row, int32_t label, int32_t left_out) {
  const double slips = 0.02; // the witness may be wrong itself
  int32_t own = witness->column->of_row[row];
  if (own == NO_LABEL) return 0;
  int32_t of_label = label == witness->subject->of_row[row] ? left_out : 0;
  double both = rows_with_both(witness, own, label) - of_label;
  bool is_given_label = witness->is_predicted > min_real(witness->predicts, 0.5);
  double given =
      is_given_label ? witness->subject_rows[label] - of_label : witness->own_rows[own] - left_out;
  double share =
      is_given_label ? label_share(witness->column, own) : label_share(witness->subject, label);
  double alpha = 1 / (is_given_label ? witness->is_predicted : witness->predicts) - 1;
  double lift = (both / share + alpha) / (given + alpha);
  return log2(slips + (1 - slips) * lift);
}
