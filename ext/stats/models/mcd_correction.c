#include "stats/models/mahalanobis.h"

#include "stats/distributions.h"

// The fitted curves pass 1 in the smallest samples, where the factor would turn negative.
static const double GREATEST_BIAS = 0.9;

// a / x^b
typedef struct {
  double a, b;
} PowerLaw;

// The small-sample bias, as Pison, Van Aelst and Willems (2002) fitted it.
typedef struct {
  PowerLaw low_ranks[2];     // in n, for the ranks 1 and 2; `a` is a logarithm
  PowerLaw at_two, at_three; // in the rank p, at n = 2 p^2 and n = 3 p^2
} BiasCurves;

static const BiasCurves RAW_BIAS = {
    .low_ranks = {{0.262024211897, 0.604756680630}, {0.673292623522, 0.691365864962}},
    .at_two = {1.427645716878, 1.262633369322},
    .at_three = {1.061411159817, 1.289079914404}};

static const BiasCurves REWEIGHTED_BIAS = {
    .low_ranks = {{1.110981434150, 1.518289027045}, {3.111017129090, 1.914010567219}},
    .at_two = {1.028425727248, 1.676598830819},
    .at_three = {0.268002734509, 1.359685628936}};

static double small_sample_bias(const BiasCurves *curves, double n, int rank) {
  if (rank <= 2) {
    PowerLaw law = curves->low_ranks[rank - 1];
    return exp(law.a) / pow(n, law.b);
  }
  // The power law in n that passes through the two fitted points.
  double at_two = curves->at_two.a / pow(rank, curves->at_two.b);
  double at_three = curves->at_three.a / pow(rank, curves->at_three.b);
  double exponent = log(at_three / at_two) / log(3.0 / 2.0);
  return at_two * pow(n / (2.0 * rank * rank), exponent);
}

// The consistency factor for the nearest `share` (Croux and Haesbroeck, 1999), over 1 - bias.
static double trimming_correction(const BiasCurves *curves, int64_t n, double share, int rank) {
  if (rank == 0) return 1;
  double consistency = share / chi_square_share_below(chi_square_quantile(share, rank), rank + 2);
  double bias = min_real(small_sample_bias(curves, (double)n, rank), GREATEST_BIAS);
  return consistency / (1 - bias);
}

double mcd_raw_correction(int64_t n, int64_t half, int rank) {
  return trimming_correction(&RAW_BIAS, n, (double)half / (double)n, rank);
}

double mcd_reweighted_correction(int64_t n, int rank) {
  return trimming_correction(&REWEIGHTED_BIAS, n, MCD_KEPT_SHARE, rank);
}
