#include "stats/robust/mm_fit.h"

#include "stats/robust/bisquare.h"
#include "stats/robust/robust_rows.h"

// The M-estimate is found once a step is this many scales.
static const double M_STEP_TOLERANCE = 1e-8;

// True if the rows off the plane could not make up the target loss at any scale.
// `rows` holds the residuals of the S-estimate.
static bool fits_exactly(const RobustRows *rows, double scale) {
  int32_t off_plane = 0;
  for (int32_t i = 0; i < rows->count; i++) off_plane += fabs(rows->residuals[i]) > rows->rounding;
  return scale <= rows->rounding || off_plane <= robust_rows_target_loss(rows);
}

// The S loss is narrow, and in a small level can favour a tight pair of outliers over the looser
// majority. So the levels are recentred under the M loss too. `rows` holds the start's residuals.
static void find_m_estimate(RobustRows *rows, const RegressionData *data, double *coefficients,
                            double scale) {
  double limit = BISQUARE_M_TUNING * scale;
  for (int round = 0; round < MAX_RECENTERING_ROUNDS; round++) {
    if (round > 0 && !recenter_sparse_terms(rows, data, coefficients, limit)) break;
    for (int i = 0; i < MAX_REWEIGHTING_STEPS; i++) {
      double step = robust_rows_reweight(rows, coefficients, limit);
      if (robust_rows_converged(rows, step, M_STEP_TOLERANCE * scale)) break;
    }
  }
}

bool mm_fit(MmFit *fit, const RegressionData *data, RobustRows *rows, int64_t seed) {
  if (data->rows.count == 0) return false;
  standard_form_find(&fit->form, data);
  if (!robust_rows_select(rows, data, &fit->form, data->rows)) return false;
  robust_rows_drop_collinear_terms(rows);
  if (!s_estimate(rows, data, &fit->form, seed, &fit->start)) return false;
  fit->kept = rows->kept;

  memcpy(fit->coefficients, fit->start.coefficients, (size_t)data->terms.width * sizeof(double));
  robust_rows_find_residuals(rows, fit->coefficients);
  double scale = fit->start.scale;
  fit->sigma = scale / fit->form.scale[0] * sqrt(data->mean_weight);
  if (fits_exactly(rows, scale)) {
    scale = rows->rounding;
    fit->sigma = rows->count > rows->kept.rank ? 0 : NAN;
  }
  find_m_estimate(rows, data, fit->coefficients, scale);
  return task_ok(data->task);
}

// Takes slopes, or their errors, out of standard form.
static void unstandardize_slopes(const MmFit *fit, int width, const double *slopes, double *out) {
  for (int place = 1; place < width; place++) {
    double slope = slopes[place] / fit->form.scale[0] * fit->form.scale[place];
    out[place] = fit->kept.is_kept[place] ? slope : NAN;
  }
}

static double unstandardize_response(const StandardForm *form, double response) {
  return form->center[0] + response / form->scale[0];
}

void mm_fit_coefficients(const MmFit *fit, const RegressionData *data, double *out) {
  double at_origin = fit->coefficients[0];
  for (int place = 1; place < data->terms.width; place++) {
    at_origin += fit->coefficients[place] * standardize(&fit->form, place, 0);
  }
  out[0] = unstandardize_response(&fit->form, at_origin);
  unstandardize_slopes(fit, data->terms.width, fit->coefficients, out);
}

void mm_fit_std_errors(const MmFit *fit, RobustRows *rows, double *out) {
  int width = rows->design.width;
  if (fit->sigma > 0) {
    mm_standard_errors(rows, &fit->form, &fit->start, fit->coefficients, out);
  } else {
    for (int place = 0; place < width; place++) out[place] = fit->sigma; // 0 or NaN
  }
  out[0] /= fit->form.scale[0];
  unstandardize_slopes(fit, width, out, out);
}

double mm_fit_predict(const MmFit *fit, const RegressionData *data, int64_t row) {
  const RegressionVariables *variables = data->variables;
  const StandardForm *form = &fit->form;
  double fitted = fit->coefficients[0];
  double sizes = fabs(fitted); // of the parts of the sum
  for (int i = 0; i < variables->predictor_count; i++) {
    const double *values = variables->predictors[i].values;
    int place =
        values ? data->terms.first_place[i] : indicator_place(variables, data->terms, i, row);
    if (place == 0 || !fit->kept.is_kept[place]) continue;
    double part = fit->coefficients[place] * (values ? standardize(form, place, values[row]) : 1);
    fitted += part;
    sizes += fabs(part);
  }
  if (!(fit->sigma > 0)) {
    double y = variables->response[row];
    double tolerance = BISQUARE_M_TUNING * form->rounding + RELATIVE_ROUNDING * sizes;
    if (isfinite(tolerance) && fabs(standardize(form, 0, y) - fitted) <= tolerance) return y;
  }
  return unstandardize_response(form, fitted);
}

double mm_score(double residual, double weight, double sigma) {
  assert(weight > 0);
  if (residual == 0 && sigma == 0) return 0;
  return residual * (sqrt(weight) / sigma);
}

double mm_robustness_weight(double score) {
  if (isnan(score)) return NAN;
  double root = bisquare_root_weight(score / BISQUARE_M_TUNING);
  return root * root;
}
