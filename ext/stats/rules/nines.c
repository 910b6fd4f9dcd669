#include "stats/rules/nines.h"

// Past this, a double cannot hold all the nines.
#define NINES_LIMIT 1e15

// The least of 10, 100, 1000, ... that is above `size`.
static double power_of_ten_above(double size) {
  assert(size < NINES_LIMIT);
  double power = 10;
  while (power <= size) power *= 10;
  return power;
}

bool is_nines(double x) {
  double size = fabs(x);
  if (!(size >= (x < 0 ? 9 : 99) && size < NINES_LIMIT)) return false;
  double power = power_of_ten_above(size);
  if (size < power - 1) return false;

  static const double decimal_scales[] = {1, 10, 100, 1000};
  for (int i = 0; i < COUNT_OF(decimal_scales); i++) {
    double nines = (power * decimal_scales[i] - 1) / decimal_scales[i];
    // Instruments often store single precision, in which -99.9 is -99.90000153.
    if (size == nines || size == (double)(float)nines) return true;
  }
  return false;
}

// Nines lie within 1 of a power of ten, on the side of zero.
double last_before_nines(double x) {
  if (x >= NINES_LIMIT) return DBL_MAX;
  if (x <= -NINES_LIMIT) return -NINES_LIMIT;
  double power = power_of_ten_above(fabs(x));
  if (fabs(x) >= power - 1) return x;
  return x > -10 ? nextafter(power - 1, 0) : -power / 10;
}

bool ends_in_nine(double x) {
  double cents = round(x * 100);
  return fmod(cents, 10) == 9 ? cents / 100 == x : fmod(x, 10) == 9;
}
