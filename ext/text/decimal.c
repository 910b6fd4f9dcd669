#include "text/decimal.h"

#include "base/wide.h"

#include <stdio.h>
#include <stdlib.h>

// The powers of ten that a double holds exactly.
static const double POWERS_OF_TEN[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// strtod() is given no decimal mark, so the locale has no say. No double needs more than 768
// digits to round right, if a last digit records that something was cut.
double decimal_value_of_text(const char *text, const char *end, int64_t exponent) {
  enum { KEPT_DIGITS = 780 };
  char spelled[KEPT_DIGITS + 32] = "0";
  int length = 1;
  for (; text < end; text++) {
    if (*text < '0' || *text > '9' || (length == 1 && *text == '0')) continue;
    if (length < KEPT_DIGITS) {
      spelled[length++] = *text;
    } else {
      if (*text != '0') spelled[length - 1] = '1';
      exponent++;
    }
  }
  sqlite3_snprintf(32, spelled + length, "e%lld", (long long)exponent);
  return strtod(spelled, NULL);
}

// Writes backwards from `end`, and returns the first digit.
static char *spell_digits(uint64_t digits, char *end) {
  do {
    *--end = (char)('0' + digits % 10);
  } while (digits /= 10);
  return end;
}

double decimal_value(uint64_t digits, int exponent) {
  if (abs(exponent) < COUNT_OF(POWERS_OF_TEN)) {
    double power = POWERS_OF_TEN[abs(exponent)];
    if (digits >> 53 == 0) return exponent < 0 ? (int64_t)digits / power : (int64_t)digits * power;
    // Wide arithmetic settles the rounding unless the result is all but halfway between doubles.
    Wide whole = exact_sum((double)(digits & ~UINT64_C(0x7FF)), (double)(digits & 0x7FF));
    Wide value = exponent < 0 ? wide_divide(whole, power) : wide_multiply(whole, (Wide){power, 0});
    double doubt = value.high * 0x1p-98, below = value.high + (value.low - doubt);
    if (below == value.high + (value.low + doubt)) return below;
  }
  char text[20], *end = text + sizeof text;
  return decimal_value_of_text(spell_digits(digits, end), end, exponent);
}

// Rounds a positive x to digits * 10^exponent, with `precision` digits.
static uint64_t round_to_digits(double x, int precision, int *exponent) {
  int shift = precision - 1 - (int)floor(log10(x));
  if (shift >= 0 && shift < COUNT_OF(POWERS_OF_TEN)) {
    Wide scaled = exact_product(x, POWERS_OF_TEN[shift]);
    int64_t whole = (int64_t)scaled.high;
    *exponent = -shift;
    bool is_power_of_ten = scaled.high == POWERS_OF_TEN[precision - 1] && precision <= DBL_DIG;
    if (scaled.high > POWERS_OF_TEN[precision - 1] || is_power_of_ten) { // else log10() rounded up
      return (uint64_t)(whole + llrint(scaled.high - (double)whole + scaled.low));
    }
  }
  char text[48];
  (void)snprintf(text, sizeof text, "%.*e", precision - 1, x);
  const char *marker = strrchr(text, 'e');
  uint64_t digits = 0;
  for (const char *c = text; c < marker; c++) {
    if (*c >= '0' && *c <= '9') digits = digits * 10 + (uint64_t)(*c - '0');
  }
  *exponent = (int)strtol(marker + 1, NULL, 10) - (precision - 1);
  return digits;
}

Decimal decimal_of(double x, int precision) {
  assert(isfinite(x) && x != 0);
  Decimal decimal;
  decimal.digits = round_to_digits(fabs(x), precision, &decimal.last);
  bool has_carried = (double)decimal.digits >= POWERS_OF_TEN[precision];
  decimal.first = decimal.last + precision - 1 + has_carried;
  for (; decimal.digits % 10000 == 0; decimal.digits /= 10000) decimal.last += 4;
  for (; decimal.digits % 10 == 0; decimal.digits /= 10) decimal.last++;
  return decimal;
}

double decimal_round(double x, int place) {
  double steps = round(x * decimal_value(1, -place));
  if (!(fabs(steps) < 1e15)) return x;
  return copysign(decimal_value((uint64_t)fabs(steps), place), steps) + 0.0; // never -0
}

// Plain notation from 1e-5 to 1e17, and an exponent elsewhere.
static void lay_out_digits(uint64_t digits, int exponent, char *out) {
  char buffer[20], *end = buffer + sizeof buffer, *first = spell_digits(digits, end);
  int length = (int)(end - first), magnitude = length + exponent - 1;
  bool plain = magnitude >= -5 && magnitude < 17;
  int point = plain ? magnitude + 1 : 1;
  for (int i = (int)min_int(point - 1, 0); i < max_int(length, point); i++) {
    if (i == point) *out++ = '.';
    *out++ = (char)(i >= 0 && i < length ? first[i] : '0');
  }
  if (!plain) sqlite3_snprintf(8, out, "e%d", magnitude);
}

DecimalText decimal_text(double x) { return decimal_text_rounded(x, 17); }

DecimalText decimal_text_rounded(double x, int precision) {
  if (isnan(x)) return (DecimalText){"null"};
  if (isinf(x)) return x < 0 ? (DecimalText){"-9e999"} : (DecimalText){"9e999"};
  if (x == 0) return (DecimalText){"0"};
  int tried = (int)min_int(precision, 15), exponent;
  uint64_t digits = round_to_digits(fabs(x), tried, &exponent);
  while (tried < precision && decimal_value(digits, exponent) != fabs(x)) {
    digits = round_to_digits(fabs(x), ++tried, &exponent);
  }
  for (; digits % 10 == 0; digits /= 10) exponent++;
  DecimalText result = {"-"};
  lay_out_digits(digits, exponent, result.text + (x < 0));
  return result;
}
