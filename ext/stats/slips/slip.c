#include "stats/slips/slip.h"

#include "text/decimal.h"

#define SCALE_RATE 6e-4
#define UNIT_RATE 4e-5

static const SlipForm SLIPS[SLIP_COUNT] = {
    [SLIP_OF_SIGN] = {SLIP_SIGN, 6e-4, -1, 0, "Has the wrong sign"},
    [SLIP_OF_DIGITS] = {SLIP_DIGITS, 4e-4, .words = "Two digits changed places"},
    [SLIP_OF_TYPO] = {SLIP_DIGITS, 2e-4, .words = "One digit was mistyped"},
    [SLIP_OF_SWAP] = {SLIP_SWAP, .rate = 4e-4},
    [SLIP_OF_CODE] = {SLIP_CODE, .rate = 6e-4},
    [SLIP_OF_UNKNOWN] = {SLIP_UNKNOWN, .rate = 5e-4},
    {SLIP_SCALE, 0.25 * SCALE_RATE, 1e1, 0, "10 times too large"},
    {SLIP_SCALE, 0.25 * SCALE_RATE, 1e-1, 0, "10 times too small"},
    {SLIP_SCALE, 0.12 * SCALE_RATE, 1e2, 0, "100 times too large"},
    {SLIP_SCALE, 0.12 * SCALE_RATE, 1e-2, 0, "100 times too small"},
    {SLIP_SCALE, 0.12 * SCALE_RATE, 1e3, 0, "1,000 times too large"},
    {SLIP_SCALE, 0.12 * SCALE_RATE, 1e-3, 0, "1,000 times too small"},
    {SLIP_SCALE, 0.01 * SCALE_RATE, 1e6, 0, "A million times too large"},
    {SLIP_SCALE, 0.01 * SCALE_RATE, 1e-6, 0, "A million times too small"},
    {SLIP_UNIT, UNIT_RATE, 2.54, 0, "In centimetres, among inches"},
    {SLIP_UNIT, UNIT_RATE, 1 / 2.54, 0, "In inches, among centimetres"},
    {SLIP_UNIT, UNIT_RATE, 1 / 0.45359237, 0, "In pounds, among kilograms"},
    {SLIP_UNIT, UNIT_RATE, 0.45359237, 0, "In kilograms, among pounds"},
    {SLIP_UNIT, UNIT_RATE, 1.609344, 0, "In kilometres, among miles"},
    {SLIP_UNIT, UNIT_RATE, 1 / 1.609344, 0, "In miles, among kilometres"},
    {SLIP_UNIT, UNIT_RATE, 1 / 0.3048, 0, "In feet, among metres"},
    {SLIP_UNIT, UNIT_RATE, 0.3048, 0, "In metres, among feet"},
    {SLIP_UNIT, UNIT_RATE, 1.8, 32, "In Fahrenheit, among Celsius"},
    {SLIP_UNIT, UNIT_RATE, 1 / 1.8, -32 / 1.8, "In Celsius, among Fahrenheit"},
};

const SlipForm *slip_at(int index) {
  assert(index >= 0 && index < SLIP_COUNT);
  return &SLIPS[index];
}

static Origin origin_at(int slip, double share, double x) { return (Origin){slip, share, {x, x}}; }

// The digits run from the first, or the units, to the column's last place. One more swap brings
// back a zero that came to stand first, and was dropped.
static int list_transpositions(double x, double step, Origin *origins) {
  Decimal decimal = meant_decimal(x);
  int last = (int)min_int(decimal.last, min_int(decimal_of(step, 1).last, 0));
  int length = (int)max_int(decimal.first, 0) - last + 1, count = 0;
  if (length > MOST_DIGITS - 1) return 0;
  int64_t digits = (int64_t)decimal_value(decimal.digits, decimal.last - last), power = 1;
  for (int place = 0; place < length; place++, power *= 10) {
    int64_t low = digits / power % 10, high = digits / power / 10 % 10;
    bool is_leading = place == length - 1 && decimal.first > 0;
    for (int64_t digit = 0; digit < 10 && place >= length - 3; digit++) {
      if (digit == low || (digit == 0 && is_leading)) continue;
      double retyped = decimal_value((uint64_t)(digits + power * (digit - low)), last);
      origins[count++] =
          origin_at(SLIP_OF_TYPO, 1.0 / (9 * min_int(length, 3)), copysign(retyped, x));
    }
    if (low == high || (low == 0 && place == length - 2 && decimal.first > 0)) continue;
    double swapped = decimal_value((uint64_t)(digits + 9 * power * (low - high)), last);
    double share = 1.0 / (double)max_int(length - 1, 1);
    origins[count++] = origin_at(SLIP_OF_DIGITS, share, copysign(swapped, x));
  }
  return count;
}

int list_origins(double x, double step, Origin *origins) {
  if (x == 0 || !isfinite(x)) return 0;
  int count = list_transpositions(x, step, origins);
  origins[count++] = origin_at(SLIP_OF_SIGN, 1, -x);
  double rounding = min_real(step, decimal_value(1, meant_decimal(x).last)) / 2;
  Decimal decimal = decimal_of(x, DBL_DIG);
  for (int i = 0; i < SLIP_COUNT; i++) {
    const SlipForm *slip = &SLIPS[i];
    if (slip->kind == SLIP_SCALE) {
      int places = (int)lround(log10(slip->factor));
      origins[count++] =
          origin_at(i, 1, copysign(decimal_value(decimal.digits, decimal.last - places), x));
    } else if (slip->kind == SLIP_UNIT) {
      double right = (x - slip->offset) / slip->factor, reach = rounding / slip->factor;
      origins[count++] = (Origin){i, 1, {right - reach, right + reach}};
    }
  }
  return count;
}
