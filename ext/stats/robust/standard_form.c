#include "stats/robust/robust_rows.h"

#include "stats/order/sample.h"
#include "stats/scale.h"

// The units need only be roughly right, so they come from at most this many evenly spaced rows.
enum { STANDARD_FORM_ROWS = 1001 };

static MedianMad rough_median_mad(const RegressionData *data, const double *values) {
  double sample[STANDARD_FORM_ROWS];
  int64_t rows = data->rows.count;
  int count = (int)min_int(rows, STANDARD_FORM_ROWS);
  count -= count % 2 == 0; // so that the median is one of the values
  for (int i = 0; i < count; i++) sample[i] = values[group_row(data->rows, i * rows / count)];
  return array_median_mad(data->task, sample, count);
}

// For a column that is mostly one value: the median distance of the first other values, or 0.
static double spread_of_rare_values(const RegressionData *data, const double *values,
                                    double center) {
  double distances[STANDARD_FORM_ROWS];
  int count = 0;
  for (int32_t i = 0; i < data->rows.count && count < STANDARD_FORM_ROWS; i++) {
    double value = values[group_row(data->rows, i)];
    if (value != center) distances[count++] = fabs(value - center);
  }
  task_tick(data->task, data->rows.count);
  return count > 0 ? array_at_rank(data->task, distances, count, count / 2) : 0;
}

static void standardize_column(StandardForm *form, const RegressionData *data, int place,
                               const double *values) {
  MedianMad rough = rough_median_mad(data, values);
  double center = rough.median;
  double spread = rough.mad;
  if (spread == 0) spread = spread_of_rare_values(data, values, center);
  if (spread == 0) spread = center != 0 ? fabs(center) : 1;
  form->center[place] = center;
  form->scale[place] = scale_for(spread);
}

void standard_form_find(StandardForm *form, const RegressionData *data) {
  assert(data->rows.count > 0);
  const RegressionVariables *variables = data->variables;
  for (int place = 0; place < data->terms.width; place++) {
    form->center[place] = 0;
    form->scale[place] = 1;
  }
  standardize_column(form, data, 0, variables->response);
  for (int i = 0; i < variables->predictor_count; i++) {
    const double *values = variables->predictors[i].values;
    if (values) standardize_column(form, data, data->terms.first_place[i], values);
  }

  double typical_response = fabs(form->center[0]) * form->scale[0] + 1;
  form->rounding = RELATIVE_ROUNDING * typical_response;
  if (variables->weights) {
    double median_weight = rough_median_mad(data, variables->weights).median;
    form->rounding *= sqrt(median_weight) / sqrt(data->mean_weight);
  }
}
