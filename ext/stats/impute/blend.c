#include "stats/impute/blend.h"

enum { BLEND_SWEEPS = 20 };

// The weights are drawn together, as if by this many more rows whose errors were unrelated.
#define EVEN_WEIGHT_ROWS 2.0

void blend_add(Blend *blend, const double *predictions, double truth) {
  blend->rows++;
  for (int a = 0; a < blend->count; a++) {
    for (int b = 0; b < blend->count; b++) {
      blend->products[a][b] += (predictions[a] - truth) * (predictions[b] - truth);
    }
  }
}

// Moves the amount of weight from b to a that lowers the error most.
static void trade_weight(Blend *blend, int a, int b) {
  const double *with_a = blend->products[a];
  const double *with_b = blend->products[b];
  double curvature = with_a[a] + with_b[b] - 2 * with_a[b];
  if (!(curvature > 0)) return;
  double slope = blend_apply(blend, with_a) - blend_apply(blend, with_b);
  double moved = max_real(-blend->weights[a], min_real(-slope / curvature, blend->weights[b]));
  blend->weights[a] += moved;
  blend->weights[b] -= moved;
}

void blend_solve(Blend *blend) {
  for (int a = 0; a < blend->count; a++) {
    blend->weights[a] = 1.0 / blend->count;
    blend->products[a][a] *= 1 + EVEN_WEIGHT_ROWS / blend->rows;
  }
  for (int sweep = 0; sweep < BLEND_SWEEPS; sweep++) {
    for (int a = 0; a < blend->count; a++) {
      for (int b = 0; b < a; b++) trade_weight(blend, a, b);
    }
  }
}

double blend_apply(const Blend *blend, const double *predictions) {
  double sum = 0;
  for (int a = 0; a < blend->count; a++) sum += blend->weights[a] * predictions[a];
  return sum;
}

double blend_variance(const Blend *blend, const double *predictions) {
  double mean = blend_apply(blend, predictions);
  double variance = 0;
  for (int a = 0; a < blend->count; a++) {
    variance += blend->weights[a] * (predictions[a] - mean) * (predictions[a] - mean);
  }
  return variance;
}
