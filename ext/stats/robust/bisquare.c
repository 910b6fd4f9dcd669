#include "stats/robust/bisquare.h"

// Sums are kept in this many parts, so that the compiler can vectorise them.
enum { BISQUARE_LANES = 4, BISQUARE_BLOCK = 64 * BISQUARE_LANES };

// Enough to cross the whole range of doubles in the largest steps.
enum { MAX_SCALE_STEPS = 700 };

// The most that one step multiplies the square of the scale by.
static const double MAX_VARIANCE_GROWTH = 100;

typedef struct {
  double loss, growth;
} LossSums;

// The squares are found in a loop of their own. Otherwise GCC branches on whether each is 1.
VECTORIZED static LossSums sum_losses(const double *residuals, int32_t count, double limit) {
  double inverse_limit = 1 / limit;
  double losses[BISQUARE_LANES] = {0};
  double growths[BISQUARE_LANES] = {0};
  for (int32_t first = 0; first < count; first += BISQUARE_BLOCK) {
    double squares[BISQUARE_BLOCK];
    int size = (int)min_int(BISQUARE_BLOCK, count - first);
    for (int i = 0; i < size; i++)
      squares[i] = bisquare_square(residuals[first + i] * inverse_limit);
    while (size % BISQUARE_LANES != 0) squares[size++] = 0;
    for (int i = 0; i < size; i += BISQUARE_LANES) {
#pragma GCC unroll 1 // or GCC unrolls this loop before it can vectorise it
      for (int lane = 0; lane < BISQUARE_LANES; lane++) {
        losses[lane] += loss_of_square(squares[i + lane]);
        growths[lane] += growth_of_square(squares[i + lane]);
      }
    }
  }
  LossSums sums = {0};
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
