#include "stats/robust/robust_rows.h"

#include "stats/order/selection.h"
#include "stats/robust/bisquare.h"

// A move must lower the loss by more than this, so that rounding does not settle a tie.
static const double LEAST_LOSS_GAIN = 1e-6;

// The change in a term's coefficient that makes the median residual of its rows 0, or 0 if that
// would not lower the loss. `values` holds the term's values, or is NULL if they are all 1.
static double median_move(RobustRows *rows, GroupRows members, const double *values, double limit) {
  if (members.count == 0 || !task_tick(rows->task, members.count)) return 0;
  double *moves = rows->root_weights;
  for (int32_t i = 0; i < members.count; i++) {
    int32_t position = group_row(members, i);
    moves[i] = rows->raw_residuals[position] / (values ? values[position] : 1);
    if (isnan(moves[i])) return 0;
  }
  double move = array_at_rank(rows->task, moves, members.count, members.count / 2);

  double gain = 0;
  for (int32_t i = 0; i < members.count; i++) {
    int32_t position = group_row(members, i);
    double to_u = (rows->root_priors ? rows->root_priors[position] : 1) / limit;
    double before = rows->raw_residuals[position];
    double after = before - move * (values ? values[position] : 1);
    gain += bisquare_loss(before * to_u) - bisquare_loss(after * to_u);
  }
  return gain > LEAST_LOSS_GAIN ? move : 0;
}

// In standard form, a number that is mostly one value is mostly 0. `list` is workspace.
static bool recenter_number(RobustRows *rows, const NumericColumn *column, double *coefficients,
                            double limit, int32_t *list) {
  GroupRows members = {.rows = list};
  for (int32_t i = 0; i < rows->count; i++) {
    if (column->values[i] != 0) list[members.count++] = i;
    if (members.count > rows->count / 2) return false;
  }
  double move = median_move(rows, members, column->values, limit);
  coefficients[column->place] += move;
  return move != 0;
}

// The category's indicators have the places from `first` to `end`. `place_of` is workspace.
static bool recenter_levels(RobustRows *rows, int category, int first, int end,
                            double *coefficients, double limit, int32_t *place_of) {
  const Strata *strata = &rows->design.strata;
  for (int32_t i = 0; i < rows->count; i++) {
    place_of[i] = stratum_places(strata, strata->stratum_of[i])[category];
  }
  int32_t ends[MAX_PLACES] = {0};
  int32_t *arranged = arrange_by_group(rows->task, place_of, rows->count, ends, end);

  // The reference moves with the intercept, so the other levels move back by as much.
  double reference_move = median_move(rows, (GroupRows){arranged, 0, ends[0]}, NULL, limit);
  coefficients[0] += reference_move;
  bool moved = reference_move != 0;
  for (int place = first; place < end; place++) {
    if (!rows->kept.is_kept[place]) continue;
    GroupRows members = {arranged, ends[place - 1], ends[place] - ends[place - 1]};
    double move = median_move(rows, members, NULL, limit);
    coefficients[place] += move - reference_move;
    moved |= move != 0;
  }
  sqlite3_free(arranged);
  return moved;
}

bool recenter_sparse_terms(RobustRows *rows, const RegressionData *data, double *coefficients,
                           double limit) {
  int32_t *workspace = task_alloc(rows->task, rows->count, sizeof *workspace);
  const int32_t *first_place = data->terms.first_place;
  int category = 0;
  int number = 1;
  bool moved_any = false;
  for (int i = 0; i < data->variables->predictor_count && task_tick(rows->task, rows->count); i++) {
    bool moved;
    if (data->variables->predictors[i].levels) {
      moved = recenter_levels(rows, category, first_place[i], first_place[i + 1], coefficients,
                              limit, workspace);
      category++;
    } else {
      moved = recenter_number(rows, &rows->design.numeric[number], coefficients, limit, workspace);
      number++;
    }
    if (moved) robust_rows_find_residuals(rows, coefficients);
    moved_any |= moved;
  }
  sqlite3_free(workspace);
  return moved_any;
}
