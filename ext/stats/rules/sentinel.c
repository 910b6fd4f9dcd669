// Telling sentinels from other outliers, and finding them in a sample.
#include "stats/rules/auto.h"
#include "stats/rules/nines.h"

bool is_sentinel(const Fit *fit, double x) {
  if (!nines_stand_apart(&fit->fences, x) || !is_nines(x)) return false;
  if (ends_in_99_cents(x) && ends_in_99_cents(fit->fences.anchor_low)) return false;
  return x < 0 || x >= 1000 || fit->outliers > 1;
}

double next_sentinel(const Fit *fit, Sample *sample, double sign, double from) {
  Subsample all = subsample_of(sample);
  Tail tail = {&all, sign};
  double x = tail_next_beyond(tail, sign * from);
  while (!isnan(x) && task_tick(sample->task, 16)) {
    if (is_sentinel(fit, sign * x)) return sign * x;
    x = tail_next_beyond(tail, last_before_nines(x));
  }
  return NAN;
}
