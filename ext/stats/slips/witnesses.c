// What a whole column says of values that lie apart, which a model of its bulk cannot learn.
#include "stats/slips/number_model.h"

// Far values go with a label if they are so many, and this share of its rows.
enum { FEWEST_WITH_LABEL = 3 };
#define LABEL_SHARE 0.25

typedef struct {
  int32_t rows, below, above;
} LabelCounts;

static int32_t count_labels(const DataTable *table, const double *labels) {
  double greatest = -1;
  for (int32_t i = 0; i < table->rows.count; i++)
    greatest = max_real(labels[group_row(table->rows, i)], greatest);
  return (int32_t)greatest + 1;
}

static void spare_by_category(Task *task, const DataTable *table, const double *values,
                              Fences fences, const double *labels, bool *is_spared) {
  ArenaMark mark = arena_mark(task);
  LabelCounts *counts = arena_alloc_zeroed(task, count_labels(table, labels), sizeof *counts);
  for (int pass = 0; pass < 2 && task_tick(task, table->rows.count); pass++) {
    for (int32_t i = 0; i < table->rows.count; i++) {
      int32_t row = group_row(table->rows, i);
      if (isnan(labels[row]) || !isfinite(values[row])) continue;
      LabelCounts *label = &counts[(int32_t)labels[row]];
      bool is_below = values[row] < fences.low;
      bool is_above = values[row] > fences.high;
      if (pass == 0) {
        *label = (LabelCounts){label->rows + 1, label->below + is_below, label->above + is_above};
      } else if (is_below || is_above) {
        int32_t alike = is_below ? label->below : label->above;
        is_spared[i] |= alike >= FEWEST_WITH_LABEL && alike > LABEL_SHARE * label->rows;
      }
    }
  }
  arena_release(task, mark);
}

static bool has_several_beyond(const DataTable *table, const double *values, Fences fences) {
  int count = 0;
  for (int32_t i = 0; i < table->rows.count && count < FEWEST_WITH_LABEL; i++) {
    double x = values[group_row(table->rows, i)];
    count += x < fences.low || x > fences.high;
  }
  return count == FEWEST_WITH_LABEL;
}

bool *spare_by_labels(Task *task, const DataTable *table, int column, Fences fences) {
  const double *values = table->columns[column].values;
  bool *is_spared = NULL;
  for (int i = 0; i < table->column_count && task_ok(task); i++) {
    if (!table->columns[i].is_category || !table->columns[i].is_predictor) continue;
    if (!is_spared && !has_several_beyond(table, values, fences)) break;
    if (!is_spared) is_spared = task_alloc_zeroed(task, table->rows.count, sizeof(bool));
    if (is_spared)
      spare_by_category(task, table, values, fences, table->columns[i].values, is_spared);
  }
  return is_spared;
}

// The others must be this many different values, to be a bell and not a few codes themselves.
enum { FEWEST_BELL_VALUES = 10, FEWEST_CODE_ROWS = 2 };

// Zeros stand apart if they are under this share of the rows, and the 1st percentile of the
// positive values is over this share of their median.
#define MOST_ZERO_SHARE 0.1
#define BELL_START 0.4

void find_odd_codes(Task *task, const RowSample *sample, int column, double *codes) {
  for (int i = 0; i < MAX_ODD_CODES; i++) codes[i] = NAN;
  const Levels *levels = &sample->values[column];
  int32_t distinct = 0, negatives = 0, repeated = 0;
  double negative_codes[MAX_ODD_CODES];
  for (int32_t i = 0; i < levels->count; i++) {
    const Level *level = &levels->met[i];
    distinct += level->value > 0;
    negatives += level->value < 0;
    bool is_repeated = level->value < 0 && level->frequency > FEWEST_CODE_ROWS;
    if (is_repeated && repeated < MAX_ODD_CODES - 1) negative_codes[repeated++] = level->value;
  }
  if (distinct < FEWEST_BELL_VALUES || negatives > repeated) return;
  ArenaMark mark = arena_mark(task);
  double *positives = arena_alloc(task, sample->count, sizeof *positives);
  int32_t count = 0, zeros = frequency_of(levels, 0);
  for (int32_t i = 0; positives && i < sample->count; i++) {
    positives[count] = sample_row(sample, i)[column];
    count += positives[count] > 0 && isfinite(positives[count]);
  }
  double start = array_quantile(task, positives, count, 0.01);
  bool is_apart = start > BELL_START * array_median(task, positives, count);
  bool has_rare_zeros = zeros < MOST_ZERO_SHARE * (zeros + count);
  if (is_apart && has_rare_zeros) *codes++ = 0;
  // Next to a zero that belongs, -1 is one more step.
  for (int i = 0; i < repeated && (is_apart || zeros == 0); i++) *codes++ = negative_codes[i];
  arena_release(task, mark);
}
