// The skew-adjusted box plot of Hubert and Vandervieren (2008): the whiskers stretch by
// exp(3 |MC|) on the long side and shrink by exp(-4 |MC|) on the short one.
#include "stats/order/sample.h"
#include "stats/rules/rule.h"

Fences adjbox_fences(Sample *sample, double k) {
  double skew = sample_medcouple(sample);
  Fences box = hinge_fences(sample, 0);
  double stretch_low = exp((skew < 0 ? -3 : -4) * skew);
  double stretch_high = exp((skew < 0 ? 4 : 3) * skew);
  return fences_of_box(box.low, box.high, k * stretch_low, k * stretch_high);
}
