// Rosner's generalized extreme Studentized deviate test (1983). Values are peeled off one at a
// time, the farthest from the mean first; all up to the last significant one are outliers.
#include "stats/distributions.h"
#include "stats/rules/rule.h"

// Tests Grubbs's statistic z among n values, by turning it into a Student's t.
static bool deviate_is_significant(double z, double n, double level) {
  double t = z * sqrt(n * (n - 2) / max_real((n - 1) * (n - 1) - n * z * z, 0));
  return bonferroni_p(t, n - 2, n) < level;
}

// The middle value is never peeled, so it serves as the shift.
static Moments moments_about_middle(Task *task, const double *sorted, Span span) {
  double middle = sorted[span.begin + span_size(span) / 2];
  return moments_of(task, sorted + span.begin, span_size(span), middle);
}

static void moments_remove(Moments *moments, double x) {
  Moments negated = moments_begin(moments->shift);
  moments_add(&negated, x);
  negated.count = -1;
  negated.sum = wide_times(negated.sum, -1);
  negated.squares = wide_times(negated.squares, -1);
  moments_merge(moments, &negated);
}

// The ranks of the values that are not outliers.
static Span values_kept(Task *task, const double *sorted, int32_t n, double level) {
  Span rest = {0, n};
  Span kept = rest;
  Moments moments = {0};
  double fresh_squares = INFINITY; // the sum of squares when it was last computed from the values
  int64_t most_outliers = max_int(1, n / 10);
  for (int64_t peeled = 0; peeled < most_outliers && task_tick(task, 32); peeled++) {
    // Removing values cancels the sums' leading bits, so they are recomputed after 16 have gone.
    if (wide_round(moments.squares) < fresh_squares * 0x1p-16) {
      moments = moments_about_middle(task, sorted, rest);
      fresh_squares = wide_round(moments.squares);
    }
    MeanSd center = moments_mean_sd(&moments);
    if (!(center.sd > 0)) break;
    Fences scores = fences_about(center.mean, center.sd, 0);
    double z_low = -fences_score(&scores, sorted[rest.begin]);
    double z_high = fences_score(&scores, sorted[rest.end - 1]);
    bool significant = deviate_is_significant(max_real(z_low, z_high), moments.count, level);
    if (z_low > z_high) {
      moments_remove(&moments, sorted[rest.begin]);
      rest.begin++;
    } else {
      moments_remove(&moments, sorted[rest.end - 1]);
      rest.end--;
    }
    if (significant) kept = rest;
  }
  return kept;
}

Fences gesd_fences(Sample *sample, double k) {
  if (sample->count < 3) return NO_FENCES;
  Fences fences = NO_FENCES;
  ArenaMark mark = arena_mark(sample->task);
  const double *sorted = sample_sorted(sample);
  if (sorted) {
    Span kept = values_kept(sample->task, sorted, (int32_t)sample->count, k);
    Moments moments = moments_about_middle(sample->task, sorted, kept);
    MeanSd center = moments_mean_sd(&moments);
    fences = fences_about(center.mean, center.sd, 0);
    fences.low = sorted[kept.begin];
    fences.high = sorted[kept.end - 1];
  }
  arena_release(sample->task, mark);
  return fences;
}
