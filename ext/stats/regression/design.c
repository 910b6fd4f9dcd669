// With categories, the cross products of the rows are those of the strata's means plus those of the
// deviations from these means. Indicators do not vary within a stratum, so only one row for each
// stratum is as wide as the model, and the cost for each row does not grow with the levels.
#include "stats/regression/design.h"

static void list_numeric_columns(DesignMatrix *design, const RegressionData *data) {
  const RegressionVariables *variables = data->variables;
  design->numeric[0] = (NumericColumn){.values = variables->response, .place = 0, .scale = 1};
  design->numeric_count = 1;
  for (int i = 0; i < variables->predictor_count; i++) {
    const double *values = variables->predictors[i].values;
    if (!values) continue;
    design->numeric[design->numeric_count++] =
        (NumericColumn){.values = values, .place = data->terms.first_place[i], .scale = 1};
  }
}

bool design_matrix_select(DesignMatrix *design, const RegressionData *data, GroupRows rows) {
  assert(rows.count > 0);
  int width = data->terms.width;
  design->task = data->task;
  design->width = width;
  design->rows = rows;
  list_numeric_columns(design, data);
  if (!strata_find(&design->strata, data, rows)) return false;

  int64_t strata = design->strata.count;
  int64_t doubles = 2 * factor_doubles(width) + ols_doubles(width) + factor_workspace(width) +
                    strata * (1 + design->numeric_count);
  double *memory =
      task_reserve(design->task, design->memory, &design->capacity, doubles, sizeof(double));
  if (!memory) return false;
  design->memory = memory;
  design->block = memory;
  memory += factor_workspace(width);
  design->factor = factor_view(memory, width);
  memory += factor_doubles(width);
  design->within = factor_view(memory, design->numeric_count);
  memory += factor_doubles(width);
  design->model = ols_view(memory, width);
  memory += ols_doubles(width);
  design->stratum_weights = memory;
  design->stratum_means = memory + strata;
  return true;
}

void design_matrix_end(DesignMatrix *design) {
  strata_end(&design->strata);
  sqlite3_free(design->memory);
}

static int32_t heaviest_position(const double *root_weights, int32_t count) {
  if (!root_weights) return 0;
  int32_t heaviest = 0;
  double largest = root_weights[0];
  for (int32_t i = 1; i < count; i++) {
    if (root_weights[i] <= largest) continue;
    largest = root_weights[i];
    heaviest = i;
  }
  return heaviest;
}

// The shift is a row that counts in the fit, so that a column that is constant there becomes 0.
static void begin_design_factor(DesignMatrix *design, int32_t shift_position) {
  Factor factor = design->factor;
  memset(factor.shift, 0, (size_t)factor_doubles(factor.width) * sizeof(double));
  for (int place = 0; place < design->width; place++) factor.scale[place] = 1;
  for (int k = 0; k < design->strata.category_count; k++) {
    int32_t stratum = design->strata.stratum_of[shift_position];
    int place = stratum_places(&design->strata, stratum)[k];
    if (place > 0) factor.shift[place] = 1;
  }
  for (int j = 0; j < design->numeric_count; j++) {
    const NumericColumn *column = &design->numeric[j];
    factor.shift[column->place] = column->values[group_row(design->rows, shift_position)];
    factor.scale[column->place] = column->scale;
  }
}

// The shifted and scaled values of numeric column j, in `count` rows from position `first` on.
static inline void load_numeric_column(const DesignMatrix *design, int j, int32_t first, int count,
                                       double *restrict out) {
  const NumericColumn *column = &design->numeric[j];
  double scale = column->scale;
  double shift = design->factor.shift[column->place] * scale;
  if (design->rows.rows) {
    const int32_t *rows = design->rows.rows + design->rows.begin + first;
    for (int i = 0; i < count; i++) out[i] = column->values[rows[i]] * scale - shift;
  } else {
    const double *values = column->values + design->rows.begin + first;
    for (int i = 0; i < count; i++) out[i] = values[i] * scale - shift;
  }
}

static double *means_of_column(const DesignMatrix *design, int j) {
  return design->stratum_means + (ptrdiff_t)j * design->strata.count;
}

// Adds every row's intercept and numeric columns to a factor that has just these. If there are
// strata, the columns are centred on their means.
VECTORIZED static void add_numeric_rows(DesignMatrix *design, Factor factor,
                                        const double *root_weights) {
  assert(factor.width == design->numeric_count);
  int width = factor.width;
  for (int32_t first = 0; first < design->rows.count; first += FACTOR_BLOCK) {
    int count = (int)min_int(FACTOR_BLOCK, design->rows.count - first);
    if (!task_tick(design->task, (int64_t)count * width * width)) return;
    double *restrict intercept = factor_block_column(design->block, 0);
    for (int i = 0; i < count; i++) intercept[i] = root_weights ? root_weights[first + i] : 1;
    for (int j = 0; j < width; j++) {
      double *restrict out = factor_block_column(design->block, factor_column(width, j));
      load_numeric_column(design, j, first, count, out);
      if (design->strata.count > 0) {
        const double *means = means_of_column(design, j);
        const int32_t *stratum_of = design->strata.stratum_of + first;
        for (int i = 0; i < count; i++) out[i] -= means[stratum_of[i]];
      }
      for (int i = 0; i < count; i++) out[i] *= intercept[i];
    }
    factor_add_block(factor, design->block, count);
  }
}

static void find_stratum_means(DesignMatrix *design, const double *root_weights) {
  int32_t strata = design->strata.count;
  double *totals = design->stratum_weights;
  memset(totals, 0, (size_t)strata * sizeof(double));
  memset(design->stratum_means, 0, (size_t)strata * design->numeric_count * sizeof(double));
  for (int32_t first = 0; first < design->rows.count; first += FACTOR_BLOCK) {
    int count = (int)min_int(FACTOR_BLOCK, design->rows.count - first);
    if (!task_tick(design->task, (int64_t)count * design->numeric_count)) return;
    const int32_t *stratum_of = design->strata.stratum_of + first;
    double *weights = factor_block_column(design->block, 0);
    double *values = factor_block_column(design->block, 1);
    for (int i = 0; i < count; i++) {
      double root = root_weights ? root_weights[first + i] : 1;
      weights[i] = root * root;
      totals[stratum_of[i]] += weights[i];
    }
    for (int j = 0; j < design->numeric_count; j++) {
      double *sums = means_of_column(design, j);
      load_numeric_column(design, j, first, count, values);
      for (int i = 0; i < count; i++) sums[stratum_of[i]] += weights[i] * values[i];
    }
  }
  for (int j = 0; j < design->numeric_count; j++) {
    double *means = means_of_column(design, j);
    for (int32_t stratum = 0; stratum < strata; stratum++) {
      if (totals[stratum] > 0) means[stratum] /= totals[stratum];
    }
  }
}

// The block's column for a place in a row of the whole model.
static double *block_column_at(const DesignMatrix *design, int place) {
  return factor_block_column(design->block, factor_column(design->width, place));
}

// Adds one row for each stratum: its means, with the weight of all its rows.
static void add_stratum_means(DesignMatrix *design) {
  const Strata *strata = &design->strata;
  int width = design->width;
  for (int32_t first = 0; first < strata->count; first += FACTOR_BLOCK) {
    int count = (int)min_int(FACTOR_BLOCK, strata->count - first);
    if (!task_tick(design->task, (int64_t)count * width * width)) return;
    double *roots = factor_block_column(design->block, 0);
    for (int i = 0; i < count; i++) roots[i] = sqrt(design->stratum_weights[first + i]);

    // Every term starts as an indicator that is 0, less its shift.
    for (int place = 1; place < width; place++) {
      double *out = block_column_at(design, place);
      double shift = design->factor.shift[place];
      for (int i = 0; i < count; i++) out[i] = -shift * roots[i];
    }
    for (int i = 0; i < count; i++) {
      const uint8_t *places = stratum_places(strata, first + i);
      for (int k = 0; k < strata->category_count; k++) {
        if (places[k] > 0) block_column_at(design, places[k])[i] += roots[i];
      }
    }
    for (int j = 0; j < design->numeric_count; j++) {
      double *out = block_column_at(design, design->numeric[j].place);
      const double *means = means_of_column(design, j) + first;
      for (int i = 0; i < count; i++) out[i] = means[i] * roots[i];
    }
    factor_add_block(design->factor, design->block, count);
  }
}

// Adds the deviations within strata, by way of their own narrow factor. Their means are 0, so the
// first row of its R, which holds the means, is left out.
static void add_stratum_deviations(DesignMatrix *design, const double *root_weights) {
  Factor within = design->within;
  int count = within.width;
  memset(within.shift, 0, (size_t)factor_doubles(count) * sizeof(double));
  add_numeric_rows(design, within, root_weights);

  for (int column = 0; column <= design->width; column++) {
    memset(factor_block_column(design->block, column), 0, (size_t)count * sizeof(double));
  }
  for (int j = 0; j < count; j++) {
    double *out = block_column_at(design, design->numeric[j].place);
    for (int i = 0; i < count; i++) out[i] = factor_row(within, i + 1)[factor_column(count, j)];
  }
  factor_add_block(design->factor, design->block, count);
}

void design_matrix_factor(DesignMatrix *design, const double *root_weights) {
  begin_design_factor(design, heaviest_position(root_weights, design->rows.count));
  if (design->strata.count == 0) {
    add_numeric_rows(design, design->factor, root_weights);
  } else {
    find_stratum_means(design, root_weights);
    add_stratum_means(design);
    add_stratum_deviations(design, root_weights);
  }
}

bool design_matrix_solve(DesignMatrix *design, const double *root_weights) {
  design_matrix_factor(design, root_weights);
  if (!task_tick(design->task, (int64_t)design->width * design->width * design->width)) {
    return false;
  }
  ols_solve(&design->model, design->factor, design->rows.count, 0, design->block);
  return true;
}
