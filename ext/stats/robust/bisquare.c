#include "stats/robust/bisquare.h"

// Sums are kept in this many parts, so that the compiler can vectorise them.
enum { BISQUARE_LANES = 8 };

// Enough to cross the whole range of doubles in the largest steps.
enum { MAX_SCALE_STEPS = 700 };

// The most that one step multiplies the square of the scale by.
static const double MAX_VARIANCE_GROWTH = 100;

typedef struct {
  double loss, growth;
} LossSums;

VECTORIZED static LossSums sum_losses(const double *residuals, int32_t count, double limit) {
  double inverse_limit = 1 / limit;
  double losses[BISQUARE_LANES] = {0};
  double growths[BISQUARE_LANES] = {0};
  int32_t i = 0;
  for (; i + BISQUARE_LANES <= count; i += BISQUARE_LANES) {
#pragma GCC unroll 1 // or GCC unrolls this loop before it can vectorise it
    for (int lane = 0; lane < BISQUARE_LANES; lane++) {
      double u = residuals[i + lane] * inverse_limit;
      losses[lane] += bisquare_loss(u);
      growths[lane] += bisquare_loss_growth(u);
    }
  }
  LossSums sums = {0};
  for (; i < count; i++) {
    sums.loss += bisquare_loss(residuals[i] * inverse_limit);
    sums.growth += bisquare_loss_growth(residuals[i] * inverse_limit);
  }
  for (int lane = 0; lane < BISQUARE_LANES; lane++) {
    sums.loss += losses[lane];
    sums.growth += growths[lane];
  }
  return sums;
}

double bisquare_total_loss(const double *residuals, int32_t count, double limit) {
  return sum_losses(residuals, count, limit).loss;
}

VECTORIZED static void find_root_weights(const double *residuals, int32_t count, double limit,
                                         double *out) {
  double inverse_limit = 1 / limit;
  for (int32_t i = 0; i < count; i++) out[i] = bisquare_root_weight(residuals[i] * inverse_limit);
}

void bisquare_root_weights(const double *residuals, int32_t count, double limit, double *out) {
  find_root_weights(residuals, count, limit, out);
}

// Newton's method in t = 1 / scale^2. The loss is concave in t, so once the scale is too large, it
// falls to the solution without overshooting.
double bisquare_scale(Task *task, const ScaleEquation *equation, double guess, double tolerance) {
  assert(equation->least > 0);
  double scale = max_real(guess, equation->least);
  for (int step = 0; step < MAX_SCALE_STEPS && scale < INFINITY; step++) {
    if (!task_tick(task, equation->count)) break;
    LossSums sums = sum_losses(equation->residuals, equation->count, BISQUARE_S_TUNING * scale);
    double shortfall = equation->target - sums.loss;
    if (shortfall == 0) break;
    double t_ratio = max_real(1 + 2 * shortfall / sums.growth, 1 / MAX_VARIANCE_GROWTH);
    double previous = scale;
    scale = max_real(scale / sqrt(t_ratio), equation->least);
    if (fabs(scale - previous) <= tolerance * previous) break;
  }
  return scale;
}
