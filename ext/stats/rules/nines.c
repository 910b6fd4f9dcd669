#include "stats/rules/nines.h"

// Past this, a double cannot hold all the nines.
#define NINES_LIMIT 1e15

enum { MOST_CODE_PLACES = 3, LEAST_POSITIVE_CODE = 55 };

// The least of 10, 100, 1000, ... that is above `size`.
static double power_of_ten_above(double size) {
  assert(size < NINES_LIMIT);
  double power = 10;
  while (power <= size) power *= 10;
  return power;
}

// The number written all in one digit that is just below `power`, with some decimal places.
static double repeated_digit(int digit, double power, int places) {
  static const double scales[MOST_CODE_PLACES + 1] = {1, 10, 100, 1000};
  return digit * ((power * scales[places] - 1) / 9) / scales[places];
}

static bool is_repeated_digit(double size, int digit, double power) {
  for (int places = 0; places <= MOST_CODE_PLACES; places++) {
    double repeated = repeated_digit(digit, power, places);
    // Instruments often store single precision, in which -99.9 is -99.90000153.
    if (size == repeated || size == (double)(float)repeated) return true;
  }
  return false;
}

bool is_nines(double x) {
  double size = fabs(x);
  if (!(size >= (x < 0 ? 9 : 99) && size < NINES_LIMIT)) return false;
  double power = power_of_ten_above(size);
  return size >= power - 1 && is_repeated_digit(size, 9, power);
}

bool is_spelt_as_code(double x) {
  double size = fabs(x);
  if (!(size >= (x < 0 ? 11 : LEAST_POSITIVE_CODE) && size < NINES_LIMIT)) return is_nines(x);
  double power = power_of_ten_above(size);
  if (size == power - 2 || size == power - 3) return true;
  return is_repeated_digit(size, (int)(10 * size / power), power);
}

static void code_filter_add(CodeFilter *filter, double x) {
  uint32_t hash = code_filter_hash(x);
  filter->bits[hash / 8] |= (uint8_t)(1 << hash % 8);
}

void code_filter_begin(CodeFilter *filter) {
  memset(filter, 0, sizeof *filter);
  for (int64_t power = 10; power <= (int64_t)NINES_LIMIT; power *= 10) {
    for (int less = 2; less <= 3 && power > 10; less++)
      code_filter_add(filter, (double)(power - less));
    for (int digit = power == 10 ? 9 : 1; digit <= 9; digit++) {
      for (int places = 0; places <= MOST_CODE_PLACES; places++)
        code_filter_add(filter, repeated_digit(digit, (double)power, places));
    }
  }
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
