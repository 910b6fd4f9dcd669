// lgamma() is avoided throughout: it writes the global `signgam`.
#include "stats/distributions.h"

static const double SQRT_PI = 1.7724538509055160273;

enum { MAX_FRACTION_TERMS = 2000, MAX_NEWTON_STEPS = 100 };

// A quantile is found once a step of Newton's method is this small a share of it.
static const double QUANTILE_TOLERANCE = 1e-11;

// Gamma(a + 1/2) / Gamma(a); by its asymptotic series where tgamma() would overflow.
static double gamma_half_ratio(double a) {
  if (a < 150) return tgamma(a + 0.5) / tgamma(a);
  double series = -1 / 8.0 + (1 / 192.0 - 1 / (640 * a * a)) / (a * a);
  return sqrt(a) * exp(series / a);
}

// The incomplete beta function I_x(a, b), divided by x^a (1 - x)^b / B(a, b).
// Lentz's method evaluates its continued fraction (DLMF 8.17.22), which converges fast for
// x < (a + 1) / (a + b + 2).
static double beta_fraction(double a, double b, double x) {
  double value = 1;
  double numerator_ratio = 1;
  double denominator_ratio = 0;
  for (int i = 1; i < MAX_FRACTION_TERMS; i++) {
    int m = i / 2;
    bool is_odd = i % 2 == 1;
    double coefficient = is_odd ? -(a + m) * (a + b + m) : m * (b - m);
    double term = x * coefficient / ((a + i - 1) * (a + i));
    denominator_ratio = 1 / (1 + term * denominator_ratio);
    numerator_ratio = 1 + term / numerator_ratio;
    double change = numerator_ratio * denominator_ratio;
    value *= change;
    if (is_odd && fabs(change - 1) < 2 * DBL_EPSILON) break;
  }
  return 1 / (a * value);
}

// P(F > f) = I_x(a, b) at x = 1 / (1 + f b / a), where b and a are half of each degrees.
double fisher_p(double f, int numerator_degrees, double denominator_degrees) {
  double a = denominator_degrees / 2;
  double b = numerator_degrees / 2.0;
  double odds = f * numerator_degrees / denominator_degrees;
  double x = 1 / (1 + odds);
  double complement = 1 / (1 + 1 / odds); // 1 - x, without cancellation

  // x^a (1 - x)^b / B(a, b): at b = 1/2 or 1, and then up by one at a time.
  bool is_odd = numerator_degrees % 2 == 1;
  double factor = exp(-a * log1p(odds));
  factor =
      is_odd ? factor * sqrt(complement) * gamma_half_ratio(a) / SQRT_PI : factor * complement * a;
  for (int degrees = is_odd ? 1 : 2; degrees < numerator_degrees; degrees += 2) {
    factor *= complement * (denominator_degrees + degrees) / degrees;
  }
  if (x < (a + 1) / (a + b + 2)) return factor * beta_fraction(a, b, x);
  return 1 - factor * beta_fraction(b, a, complement);
}

double student_p(double t, double degrees) { return isnan(t) ? NAN : fisher_p(t * t, 1, degrees); }

// Newton's method. The p is convex in t, so the steps rise from 0 and never overshoot.
double student_critical_value(double p, double degrees) {
  double peak_density = gamma_half_ratio(degrees / 2) / (SQRT_PI * sqrt(degrees));
  double t = 0;
  for (int i = 0; i < MAX_NEWTON_STEPS; i++) {
    double density = peak_density * exp(-(degrees + 1) / 2 * log1p(t * t / degrees));
    double step = (student_p(t, degrees) - p) / (2 * density);
    t += step;
    if (step <= QUANTILE_TOLERANCE * t) break;
  }
  return t;
}

double bonferroni_p(double t, double degrees, double tests) {
  if (isnan(t)) return NAN;
  // The normal p is cheaper and smaller than Student's, so if it reaches the cap, both do.
  if (tests * erfc(fabs(t) / sqrt(2)) >= 1) return 1;
  return min_real(tests * student_p(t, degrees), 1);
}

// (x/2)^a exp(-x/2) / Gamma(a + 1) at a = degrees / 2: the first term of the series below.
static double chi_square_term(double x, int degrees) {
  return exp(degrees / 2.0 * log(x / 2) - x / 2) / tgamma(degrees / 2.0 + 1);
}

// The series of the incomplete gamma function, DLMF 8.7.1.
double chi_square_share_below(double x, int degrees) {
  double sum = 0;
  double term = chi_square_term(x, degrees);
  for (int i = 1; term > sum * DBL_EPSILON; i++) {
    sum += term;
    term *= x / (degrees + 2 * i);
  }
  return sum;
}

// Newton's method, starting at the mean. A step at most halves x, which keeps it positive.
double chi_square_quantile(double share, int degrees) {
  double x = degrees;
  double step = x;
  for (int i = 0; i < MAX_NEWTON_STEPS && fabs(step) > QUANTILE_TOLERANCE * x; i++) {
    double density = chi_square_term(x, degrees) * degrees / (2 * x);
    step = max_real((share - chi_square_share_below(x, degrees)) / density, -x / 2);
    x += step;
  }
  return x;
}
