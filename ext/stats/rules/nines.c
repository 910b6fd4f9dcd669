#include "stats/rules/nines.h"

// Past this, a double cannot hold all the nines.
#define NINES_LIMIT 1e15

bool is_nines(double x) {
  double size = fabs(x);
  if (!(size >= (x < 0 ? 9 : 99) && size < NINES_LIMIT)) return false;
  double power = 10;
  while (power <= size) power *= 10;
  if (size < power - 1) return false;

  static const double decimal_scales[] = {1, 10, 100, 1000};
  for (int i = 0; i < COUNT_OF(decimal_scales); i++) {
    double nines = (power * decimal_scales[i] - 1) / decimal_scales[i];
    // Instruments often store single precision, in which -99.9 is -99.90000153.
    if (size == nines || size == (double)(float)nines) return true;
  }
  return false;
}
