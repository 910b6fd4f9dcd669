// Rosner's generalized extreme Studentized deviate test (1983). Values are peeled off one at a
// time, the farthest from the mean first; all up to the last significant one are outliers.
#include "stats/distributions.h"
#include "stats/rules/rule.h"

// Grubbs's statistic z among n values, as a Student's t.
static bool deviate_is_significant(double z, double n, double level) {
  double t = z * sqrt(n * (n - 2) / max_real((n - 1) * (n - 1) - n * z * z, 0));
  return bonferroni_p(t, n - 2, n) < level;
}

// The middle value is never peeled, so it serves as the shift.
static Moments moments_about_middle(Task *task, const double *sorted, Span span) {
  return moments_of(task, sorted + span.begin, span.end - span.begin,
                    sorted[span.begin + (span.end - span.begin) / 2]);
}

static void moments_remove(Moments *moments, double x) {
  Moments one = moments_begin(moments->shift);
  moments_add(&one, x);
  one = (Moments){-1, one.shift, one.scale, wide_times(one.sum, -1), wide_times(one.squares, -1)};
  moments_merge(moments, &one);
}

static Span values_kept(Task *task, const double *sorted, int32_t n, double level) {
  Span rest = {0, n}, kept = rest;
  Moments moments = {0};
  double fresh_squares = INFINITY;
  for (int64_t peeled = 0; peeled < max_int(1, n / 10) && task_tick(task, 32); peeled++) {
    // Subtraction is safe while most of the sums' spare bits remain.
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
    moments_remove(&moments, sorted[z_low > z_high ? rest.begin++ : --rest.end]);
    if (significant) kept = rest;
  }
  return kept;
}

Fences gesd_fences(Sample *sample, double k) {
  if (sample->count < 3) return NO_FENCES;
  Fences fences = NO_FENCES;
  double *copy;
  const double *sorted = sample_sorted(sample, &copy);
  if (sorted) {
    Span kept = values_kept(sample->task, sorted, (int32_t)sample->count, k);
    Moments moments = moments_about_middle(sample->task, sorted, kept);
    MeanSd center = moments_mean_sd(&moments);
    fences =
        (Fences){sorted[kept.begin], sorted[kept.end - 1], center.mean, center.mean, center.sd};
  }
  sqlite3_free(copy);
  return fences;
}
