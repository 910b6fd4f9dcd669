// A cell's fences, at the default k, lie where a number is as likely to be an error of unknown
// cause as to be right. For normal errors that is at about four standard deviations.
#include "stats/slips/context.h"

#include "stats/order/ranking.h"
#include "stats/slips/number_model.h"

// The shares of cells that are taken to hold another row's value, and any value at all: the second
// for each standard deviation of the column.
#define MISPLACED_RATE 0.06
#define ARBITRARY_RATE 0.0012

// However exact a relation is, an error under a few times this share of the column's standard
// deviation is too small to matter.
#define NEGLIGIBLE_SD 0.25

// A column that is not to be listed takes the blame only if its error is clearly the larger.
#define UNLISTED_WEIGHT 0.67

// The k at which cells are left out of the second fit.
#define FIRST_PASS_K 4.0

// See NumberModel. The misplaced cells are to stand out, so there is room for them and to spare.
#define CONTEXT_ERROR_SHARE 0.04

// Of the column's variance, to the gaps of a row that is judged.
#define MOST_LOST_SHARE 0.5

enum { FENCE_STEPS = 12, MOST_DOUBLINGS = 64 };

typedef struct {
  NumberModel model;
  int listed;
  double k;
  ContextCells found;
} ContextSearch;

static double smooth_odds(const Expectation *cell, double x) {
  double arbitrary = 0;
  for (int scale = 0; scale < SCALE_COUNT; scale++) {
    arbitrary +=
        ARBITRARY_RATE * cell->of->weights[scale] * variable_slope(cell->of->variable, scale, x);
  }
  return (MISPLACED_RATE * stray_density_at(cell, x) + arbitrary) / density_at(cell, x);
}

// Where the neighbours share a value, it is likelier than the density says.
static double odds_of_error(const Expectation *cell, double x) {
  double smooth = smooth_odds(cell, x);
  if (!isfinite(x) || frequency_of(&cell->of->values, x) < 2) return smooth;
  double width = stray_probability_of(cell, x) / stray_density_at(cell, x);
  return smooth * min_real(density_at(cell, x) * width / probability_of(cell, x), 1);
}

// The distance from `center` at which the odds pass 1, in a direction of 1 or -1. It lies past
// `inside` and, unless that is infinite, before `outside`.
static double distance_to_fence(const Expectation *cell, double center, double direction,
                                double inside, double outside) {
  for (int i = 0; isinf(outside) && i < MOST_DOUBLINGS; i++) {
    if (smooth_odds(cell, center + direction * 2 * inside) > 1)
      outside = 2 * inside;
    else
      inside *= 2;
  }
  for (int i = 0; i < FENCE_STEPS && isfinite(outside); i++) {
    double middle = sqrt(inside) * sqrt(outside);
    if (smooth_odds(cell, center + direction * middle) > 1)
      outside = middle;
    else
      inside = middle;
  }
  return isfinite(outside) ? sqrt(inside) * sqrt(outside) : inside;
}

static double column_sd(const Variable *variable) {
  return variable->moments[SCALE_PLAIN].sd / variable->unit;
}

// The deviation on the side of x agrees with the odds at x itself.
static double deviation_toward(const Expectation *cell, double center, double direction, double x) {
  double least_sd = NEGLIGIBLE_SD * column_sd(cell->of->variable);
  double inside = least_sd, outside = INFINITY, distance = direction * (x - center);
  if (distance > inside && isfinite(distance)) {
    *(odds_of_error(cell, x) > 1 ? &outside : &inside) = distance;
  }
  return hypot(distance_to_fence(cell, center, direction, inside, outside) / CONTEXT_DEFAULT_K,
               least_sd);
}

static double expected_in_context(const Expectation *cell) {
  return predicted_value(cell->of->model, cell->prediction);
}

static bool is_beyond_fence(const ContextSearch *search, const Expectation *cell, double x) {
  const Variable *variable = cell->of->variable;
  if (variable->count < FEWEST_IN_CONTEXT || !variable->varies) return false;
  // A row that lacks what predicts the cell cannot speak against it.
  if (share_lost_to_gaps(cell) > MOST_LOST_SHARE) return false;
  if (search->k >= CONTEXT_DEFAULT_K && !(odds_of_error(cell, x) > 1)) return false;
  double center = expected_in_context(cell), error = fabs(x - center);
  if (!(error > search->k * NEGLIGIBLE_SD * column_sd(variable))) return false;
  return error > search->k * deviation_toward(cell, center, x > center ? 1 : -1, x);
}

static bool needs_judging(const NumberModel *model, const Expectation *cell, double x,
                          void *search) {
  return is_far_out(model, cell->of->column, x) || is_beyond_fence(search, cell, x);
}

static void add_context_cell(ContextSearch *search, ContextCell cell) {
  ContextCells *found = &search->found;
  if (cell.column >= search->listed) return;
  ContextCell *cells = task_reserve(search->model.task, found->cells, &found->capacity,
                                    found->count + 1, sizeof cell);
  if (!cells) return;
  found->cells = cells;
  cells[found->count++] = cell;
}

static void add_confirmed_cell(ContextSearch *search, int column, int32_t position) {
  add_context_cell(search, (ContextCell){column, position,
                                         table_value(search->model.table, column, position),
                                         INFINITY, INFINITY});
}

// Whether the cell is a member of some relation, and all of those hold.
static bool is_vouched_for(const NumberModel *model, double *row, int column) {
  bool holds = false;
  for (int i = 0; i < model->relations.count; i++) {
    if (member_of(&model->relations.items[i], column) < 0) continue;
    RelationState state = test_relation(&model->relations.items[i], row);
    if (state == RELATION_BROKEN) return false;
    holds |= state == RELATION_HOLDS;
  }
  return holds;
}

// Whether a far number is one that its row leads to expect, as a giant's row does.
static bool is_led_out(const NumberModel *model, const Expectation *cell, double x) {
  const Variable *variable = cell->of->variable;
  double z = variable_standardize(variable, SCALE_LOG, x);
  double middle = variable_standardize(variable, SCALE_LOG, variable->typical);
  double center = cell->prediction->bells[SCALE_LOG].center;
  return is_far_out(model, cell->of->column, x) && fabs(z - center) < fabs(z - middle) / 2;
}

// A wrong cell passes only a part of its error on to the predictions of the others, so its own is
// the largest. Returns -1 if no cell is beyond its fences.
static int worst_in_row(ContextSearch *search, int32_t position, double *row) {
  NumberModel *model = &search->model;
  int worst = -1;
  double largest = -INFINITY;
  show_row(model, row);
  for (int column = 0; column < model->table->column_count && task_tick(model->task, 256);
       column++) {
    if (!is_modelled(model, column) || isnan(row[column]) || is_vouched_for(model, row, column))
      continue;
    Expectation cell = expect_cell(model, position, column, &model->predictions[column]);
    if (is_led_out(model, &cell, row[column]) || !is_beyond_fence(search, &cell, row[column]))
      continue;
    double error = fabs(row[column] - expected_in_context(&cell)) / column_sd(cell.of->variable);
    if (column >= search->listed) error *= UNLISTED_WEIGHT;
    if (error > largest) worst = column;
    largest = max_real(error, largest);
  }
  return worst;
}

// Leaves the row in the model's, less the cells that take the blame.
static void hide_wrong_cells(ContextSearch *search, int32_t position) {
  double *row = search->model.row;
  read_judged_row(&search->model, position, row);
  for (int worst; (worst = worst_in_row(search, position, row)) >= 0;) row[worst] = NAN;
}

// Wrong cells blur the predictions of their neighbours, so the model is fitted again without them.
static void refit_without_wrong_cells(ContextSearch *search) {
  NumberModel *model = &search->model;
  for (int32_t first = 0; first < model->sample.count && task_ok(model->task);
       first += TREE_BATCH) {
    int32_t size = (int32_t)min_int(model->sample.count - first, TREE_BATCH);
    bool marks[TREE_BATCH] = {false};
    screen_rows(model, model->sample.positions + first, size, needs_judging, search, marks);
    for (int32_t i = 0; i < size && task_ok(model->task); i++) {
      if (!marks[i]) continue;
      hide_wrong_cells(search, model->sample.positions[first + i]);
      for (int column = 0; column < model->sample.width; column++) {
        if (isnan(model->row[column])) *trusted_cell(model, column, first + i) = NAN;
      }
    }
  }
  if (task_ok(model->task)) number_model_refit(model);
}

static void judge_row_in_context(ContextSearch *search, int32_t position, double *written) {
  NumberModel *model = &search->model;
  double *row = model->row;
  read_judged_row(model, position, written);
  hide_wrong_cells(search, position);
  for (int column = 0; column < search->listed && task_ok(model->task); column++) {
    double x = written[column];
    if (!is_modelled(model, column) || isnan(x)) continue;
    if (!isnan(row[column]) && !is_far_out(model, column, x)) continue;
    Expectation cell = expect_cell(model, position, column, model->predictions);
    if (is_vouched_for(model, written, column) || is_led_out(model, &cell, x)) {
      add_confirmed_cell(search, column, position);
    } else if (is_beyond_fence(search, &cell, x)) {
      double center = expected_in_context(&cell);
      add_context_cell(search, (ContextCell){column, position, center,
                                             deviation_toward(&cell, center, -1, x),
                                             deviation_toward(&cell, center, 1, x)});
    }
  }
}

static void search_rows_in_context(ContextSearch *search) {
  NumberModel *model = &search->model;
  int32_t count = model->table->rows.count;
  double *written = arena_alloc(model->task, model->table->column_count, sizeof *written);
  for (int32_t first = 0; first < count && task_ok(model->task); first += TREE_BATCH) {
    int32_t positions[TREE_BATCH], size = (int32_t)min_int(count - first, TREE_BATCH);
    bool marks[TREE_BATCH] = {false};
    for (int32_t i = 0; i < size; i++) positions[i] = first + i;
    screen_rows(model, positions, size, needs_judging, search, marks);
    for (int32_t i = 0; i < size && task_tick(model->task, search->listed); i++) {
      if (marks[i]) judge_row_in_context(search, positions[i], written);
      for (int column = 0; column < search->listed; column++) {
        const bool *is_spared = model->columns[column].is_spared;
        if (is_spared && is_spared[positions[i]]) add_confirmed_cell(search, column, positions[i]);
      }
    }
  }
}

static void sort_by_column(Task *task, ContextCells *found) {
  Ranked *order = arena_alloc(task, found->count, sizeof *order);
  ContextCell *sorted = arena_alloc(task, found->count, sizeof *sorted);
  if (!sorted) return;
  for (int32_t i = 0; i < found->count; i++) order[i] = (Ranked){found->cells[i].column, i};
  sort_ranked(task, order, found->count, NULL, NULL);
  for (int64_t i = 0; i < found->count; i++) sorted[i] = found->cells[order[i].row];
  for (int64_t i = 0; i < found->count; i++) found->cells[i] = sorted[i];
}

ContextCells find_context_cells(Task *task, const DataTable *table, int listed, double k) {
  assert(listed <= table->column_count && k >= 0);
  if (table->rows.count < FEWEST_IN_CONTEXT) return (ContextCells){0};
  ContextSearch search = {.model.error_share = CONTEXT_ERROR_SHARE,
                          .model.ordinary_spreads = FIRST_PASS_K / 2,
                          .listed = listed,
                          .k = FIRST_PASS_K};
  ArenaMark mark = arena_mark(task);
  number_model_begin(&search.model, task, table);
  refit_without_wrong_cells(&search);
  search.k = k;
  search.model.ordinary_spreads = min_real(k, CONTEXT_DEFAULT_K) / 2;
  if (task_ok(task)) search_rows_in_context(&search);
  sort_by_column(task, &search.found);
  number_model_end(&search.model);
  arena_release(task, mark);
  return search.found;
}
