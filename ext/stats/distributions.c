// lgamma() is avoided throughout: it writes the global `signgam`.
#include "stats/distributions.h"

static const double SQRT_PI = 1.7724538509055160273;

// Gamma(a + 1/2) / Gamma(a); by its asymptotic series where tgamma() would overflow.
static double gamma_half_ratio(double a) {
  if (a < 150) return tgamma(a + 0.5) / tgamma(a);
  return sqrt(a) * exp((-1 / 8.0 + (1 / 192.0 - 1 / (640 * a * a)) / (a * a)) / a);
}

// I_x(a, b) over x^a (1 - x)^b / B(a, b), by its continued fraction (DLMF 8.17.22) and Lentz's
// method. It converges fast for x < (a + 1) / (a + b + 2).
static double beta_fraction(double a, double b, double x) {
  double value = 1, upper = 1, lower = 0;
  for (int i = 1; i < 2000; i++) {
    int m = i / 2;
    double term = x * (i % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + i - 1) * (a + i));
    lower = 1 / (1 + term * lower);
    upper = 1 + term / upper;
    value *= upper * lower;
    if (i % 2 && fabs(upper * lower - 1) < 2 * DBL_EPSILON) break;
  }
  return 1 / (a * value);
}

// P(|T| > t) = I_x(degrees / 2, 1/2) at x = degrees / (degrees + t^2).
static double student_tails(double t, double degrees) {
  double a = degrees / 2, odds = t * t / degrees, x = 1 / (1 + odds), rest = 1 / (1 + 1 / odds);
  double factor = exp(-a * log1p(odds)) * sqrt(rest) * gamma_half_ratio(a) / SQRT_PI;
  if (x < (a + 1) / (a + 2.5)) return factor * beta_fraction(a, 0.5, x);
  return 1 - factor * beta_fraction(0.5, a, rest);
}

double bonferroni_p(double t, double degrees, double tests) {
  if (isnan(t)) return NAN;
  // The normal tails are thinner than Student's, and settle all but the extreme cases.
  if (tests * erfc(fabs(t) / sqrt(2)) >= 1) return 1;
  return min_real(tests * student_tails(t, degrees), 1);
}

// (x/2)^a exp(-x/2) / Gamma(a + 1) at a = degrees / 2: the first term of the series below.
static double chi_square_term(double x, int degrees) {
  return exp(degrees / 2.0 * log(x / 2) - x / 2) / tgamma(degrees / 2.0 + 1);
}

// DLMF 8.7.1.
double chi_square_share_below(double x, int degrees) {
  double sum = 0, term = chi_square_term(x, degrees);
  for (int i = 1; term > sum * DBL_EPSILON; i++) {
    sum += term;
    term *= x / (degrees + 2 * i);
  }
  return sum;
}

// Newton's method from the mean; a step never takes away more than half.
double chi_square_quantile(double share, int degrees) {
  double x = degrees, step = x;
  for (int i = 0; i < 100 && fabs(step) > 1e-11 * x; i++) {
    double density = chi_square_term(x, degrees) * degrees / (2 * x);
    step = max_real((share - chi_square_share_below(x, degrees)) / density, -x / 2);
    x += step;
  }
  return x;
}
