// Rules: each turns a sample and a parameter k into fences, and a scale for scores.
// A new rule is a file in rules/ and a row of the table in rule.c.
#ifndef OUTLIER_STATS_RULES_RULE_H
#define OUTLIER_STATS_RULES_RULE_H

#include "stats/order/sample.h"

// A value outside `low` and `high` is an outlier. Its score is its distance beyond the nearer
// anchor, in units of `spread`. The anchors are the ends of a box, or both are the centre.
// Each is NaN where undefined.
typedef struct {
  double low, high;
  double anchor_low, anchor_high, spread;
} Fences;

#define NO_FENCES ((Fences){NAN, NAN, NAN, NAN, NAN})

typedef struct {
  const char *name;
  double default_k, least_k, greatest_k;
  const char *k_range;                        // the range of k in words, for messages
  Fences (*fences)(Sample *sample, double k); // given at least one value
  bool needs_every_value;                     // so a sketch cannot serve it
} Rule;

// A rule as the user set it up. A bound that is not NaN overrides its fence.
typedef struct {
  const Rule *rule;
  double k, low, high;
} RuleSetting;

// Stored fits hold a rule's number. rule_by_number() is NULL past the last.
INTERNAL const Rule *rule_by_number(int number);
INTERNAL int rule_number(const Rule *rule);

// A rule at its default k, without bounds.
static inline RuleSetting rule_default(const Rule *rule) {
  return (RuleSetting){rule, rule->default_k, NAN, NAN};
}

static inline Fences rule_fences(const RuleSetting *setting, Sample *sample) {
  if (sample->count == 0) return NO_FENCES;
  Fences fences = setting->rule->fences(sample, setting->k);
  if (!isnan(setting->low)) fences.low = setting->low;
  if (!isnan(setting->high)) fences.high = setting->high;
  return fences;
}

typedef enum { SIDE_UNKNOWN, SIDE_INSIDE, SIDE_LOW, SIDE_HIGH } Side;

static inline bool side_is_outlier(Side side) { return side >= SIDE_LOW; }

// An infinity lies outside every fence, even an infinite one.
static inline Side fences_side(const Fences *fences, double x) {
  if (x > fences->low && x < fences->high) return SIDE_INSIDE;
  if (x < fences->low || (x == -INFINITY && x == fences->low)) return SIDE_LOW;
  if (x > fences->high || (x == INFINITY && x == fences->high)) return SIDE_HIGH;
  return x >= fences->low && x <= fences->high ? SIDE_INSIDE : SIDE_UNKNOWN;
}

INTERNAL double fences_score(const Fences *fences, double x);

// Fences that lie some multiples of `spread` beyond two anchors. The box form takes the anchors'
// distance as the spread.
INTERNAL Fences fences_about(double center, double spread, double k);
INTERNAL Fences fences_of_box(double bottom, double top, double k_low, double k_high);

INTERNAL Fences iqr_fences(Sample *sample, double k);
INTERNAL Fences sigma_fences(Sample *sample, double k);
INTERNAL Fences mad_fences(Sample *sample, double k);
INTERNAL Fences quantile_fences(Sample *sample, double k);
INTERNAL Fences hinge_fences(Sample *sample, double k);
INTERNAL Fences adjbox_fences(Sample *sample, double k);
INTERNAL Fences gesd_fences(Sample *sample, double k);
INTERNAL Fences auto_fences(Sample *sample, double k);

#endif
