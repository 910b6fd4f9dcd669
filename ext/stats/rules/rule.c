#include "stats/rules/rule.h"

#include "stats/rules/auto.h"

enum { AUTO_RULE_NUMBER = 7 };

// Stored fits name a rule by its place here, so new rows go last.
static const Rule RULES[] = {
    {"iqr", 1.5, 0, DBL_MAX, "at least 0", iqr_fences, false},
    {"sigma", 3, 0, DBL_MAX, "at least 0", sigma_fences, false},
    {"mad", 3, 0, DBL_MAX, "at least 0", mad_fences, false},
    {"quantile", 0.05, 0, 0.5, "from 0 to 0.5", quantile_fences, false},
    {"hinge", 1.5, 0, DBL_MAX, "at least 0", hinge_fences, false},
    {"adjbox", 1.5, 0, DBL_MAX, "at least 0", adjbox_fences, true},
    {"gesd", 0.05, DBL_MIN, 1 - DBL_EPSILON / 2, "above 0 and below 1", gesd_fences, true},
    [AUTO_RULE_NUMBER] = {"auto", 1, 0, DBL_MAX, "at least 0", auto_fences, false},
};

const Rule *rule_by_number(int number) { return number < COUNT_OF(RULES) ? &RULES[number] : NULL; }

const Rule *auto_rule(void) { return &RULES[AUTO_RULE_NUMBER]; }

int rule_number(const Rule *rule) { return (int)(rule - RULES); }

// Half of the spread, which is finite even where a box is so wide that its spread overflows.
static double half_spread(const Fences *fences) {
  bool is_box = fences->anchor_low < fences->anchor_high;
  return is_box ? fences->anchor_high / 2 - fences->anchor_low / 2 : fences->spread / 2;
}

// anchor + k * spread. If that overflows on the way, it is worked out again in halves.
static inline double fence_beyond(const Fences *fences, double anchor, double k) {
  double fence = anchor + k * fences->spread;
  if (isfinite(fence) || isnan(fences->spread)) return fence;
  if (k == 0) return anchor;
  return 2 * (anchor / 2 + k * half_spread(fences));
}

static inline Fences place_fences(double bottom, double top, double spread, double k_low,
                                  double k_high) {
  Fences fences = {.anchor_low = bottom, .anchor_high = top, .spread = spread};
  fences.low = fence_beyond(&fences, bottom, -k_low);
  fences.high = fence_beyond(&fences, top, k_high);
  return fences;
}

Fences fences_about(double center, double spread, double k) {
  return place_fences(center, center, spread, k, k);
}

Fences fences_of_box(double bottom, double top, double k_low, double k_high) {
  return place_fences(bottom, top, top - bottom, k_low, k_high);
}

double fences_score(const Fences *fences, double x) {
  if (isnan(fences->spread)) return NAN;
  if (x >= fences->anchor_low && x <= fences->anchor_high) return 0;
  double anchor = x < fences->anchor_low ? fences->anchor_low : fences->anchor_high;
  if (isinf(x - anchor) || isinf(fences->spread)) return (x / 2 - anchor / 2) / half_spread(fences);
  return (x - anchor) / fabs(fences->spread); // a spread of -0 must not turn the sign
}
