#include "stats/rules/nines.h"

// The least of 10, 100, 1000, ... that is above `size`.
static double power_of_ten_above(double size) {
  return size < 10 ? 10 : (double)(9 * ones_as_long_as(size) + 1);
}

// Whether a size is the number `whole` followed by up to three more of its last digit.
static bool repeats_last_digit(double size, int64_t whole) {
  int64_t digits = whole;
  for (int scale = 1; scale <= 1000; scale *= 10) {
    double repeated = (double)digits / scale;
    // Instruments often store single precision, in which -99.9 is -99.90000153.
    if (size == repeated || size == (double)(float)repeated) return true;
    digits = 10 * digits + whole % 10;
  }
  return false;
}

bool is_nines(double x) {
  double size = fabs(x);
  if (!(size >= (x < 0 ? 9 : 99) && size < NINES_LIMIT)) return false;
  int64_t nines = 9 * ones_as_long_as(size);
  return size >= (double)nines && repeats_last_digit(size, nines);
}

bool is_spelt_as_code(double x) {
  if (!may_be_spelt_as_code(x)) return false;
  double size = fabs(x);
  if (size < 10) return is_nines(x);
  int64_t whole = (int64_t)size;
  bool repeats_one_digit = whole % ones_as_long_as(size) == 0;
  return repeats_one_digit ? repeats_last_digit(size, whole) : size == (double)whole;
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

bool ends_in_99_cents(double x) { return x > 0 && (100 * floor(x) + 99) / 100 == x; }
