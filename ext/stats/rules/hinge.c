// The box plot rule on Tukey's hinges: the medians of the two halves, which share a middle value.
#include "stats/rules/rule.h"

Fences hinge_fences(Sample *sample, double k) {
  int64_t half = (sample->count + 1) / 2;
  double depth = (double)(half + 1) / 2;
  double lower = sample_at_position(sample, depth);
  double upper = sample_at_position(sample, (double)sample->count + 1 - depth);
  return fences_of_box(lower, upper, k, k);
}
