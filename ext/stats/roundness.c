#include "stats/roundness.h"

#include "text/decimal.h"

// So many of a column's numbers may be written more finely than the column is.
#define FINER_SHARE 0.05

// Fewer digits than this are no limit of a format: 0.52, 7.1 and 38 may be written to two places.
enum { FEWEST_FORMAT_DIGITS = 6 };

// What a decade's own numbers are weighed against: so many that end as chance has it, or anywhere.
#define PRIOR_NUMBERS 10.0
#define ANYWHERE_SHARE 0.3

// The chance of a place finer than any that n numbers have is this over n, and halves by the place.
#define NEW_PLACE_CHANCE 0.3

enum { PLACE_LIMIT = 340, PLACES = 2 * PLACE_LIMIT };

// The first index, from `start` in steps of `step`, by which the counts pass a share of their sum.
static int index_past_share(const double *counts, int start, int step, double limit) {
  int index = start;
  double sum = counts[index];
  while (sum <= limit) {
    index += step;
    sum += counts[index];
  }
  return index;
}

// A float is off by up to FLT_EPSILON / 2, and by as much again after one sum. Within that, a long
// number is a short one by chance about once in a hundred times if that has five digits.
Decimal meant_decimal(double x) {
  enum { SHORT_DIGITS = 5 };
  Decimal full = decimal_of(x, MOST_DIGITS);
  if (full.first - full.last < LONG_DIGITS - 1 || full.last >= 0) return full;
  Decimal shorter = decimal_of(x, SHORT_DIGITS);
  double error = fabs(decimal_value(shorter.digits, shorter.last) - fabs(x));
  return error <= 1.5 * FLT_EPSILON * fabs(x) ? shorter : full;
}

static int length_of(Decimal decimal) {
  return (int)min_int(decimal.first - decimal.last, LONG_DIGITS - 1);
}

static int decade_of(const Roundness *roundness, int first) {
  return (int)max_int(0, min_int(first - roundness->lowest_decade, ROUNDNESS_DECADES - 1));
}

void roundness_fit(Roundness *roundness, Task *task, const Levels *values, double low,
                   double high) {
  *roundness = (Roundness){.most_digits = MOST_DIGITS, .lowest_decade = PLACE_LIMIT};
  double rows_by_last[PLACES] = {0}, rows_by_digits[MOST_DIGITS + 1] = {0}, rows = 0, fractions = 0;
  for (int32_t i = 0; i < values->count && task_tick(task, 32); i++) {
    const Level *level = &values->met[i];
    if (level->value == 0 || level->value < low || level->value > high) continue;
    Decimal decimal = meant_decimal(level->value);
    // The first number sets the middle of the decades.
    if (rows == 0) roundness->lowest_decade = decimal.first - ROUNDNESS_DECADES / 2;
    int decade = decade_of(roundness, decimal.first);
    roundness->counts[decade][length_of(decimal)]++;
    roundness->decade_counts[decade]++;
    roundness->count++;
    rows_by_last[decimal.last + PLACE_LIMIT] += level->frequency;
    rows_by_digits[decimal.first - decimal.last + 1] += level->frequency;
    rows += level->frequency;
    roundness->is_computed |= decimal.last > decimal_of(level->value, MOST_DIGITS).last;
    fractions += decimal.last < 0;
  }
  if (rows == 0) return;
  roundness->last_place = index_past_share(rows_by_last, 0, 1, FINER_SHARE * rows) - PLACE_LIMIT;
  int digits = index_past_share(rows_by_digits, MOST_DIGITS, -1, FINER_SHARE * rows);
  if (digits >= FEWEST_FORMAT_DIGITS) roundness->most_digits = digits;
  roundness->is_computed |= digits >= FEWEST_FORMAT_DIGITS && fractions > 0;
}

static int place_after(const Roundness *roundness, int first) {
  return (int)max_int(roundness->last_place, first - roundness->most_digits + 1);
}

int place_of_step(const Roundness *roundness, double x) {
  if (x == 0 || !isfinite(x)) return roundness->last_place;
  return place_after(roundness, (int)floor(log10(fabs(x))));
}

double step_at(const Roundness *roundness, double x) {
  return decimal_value(1, place_of_step(roundness, x));
}

// The share of a decade's numbers that end in so many zeros, before any has been seen.
static double prior_share(Decimal decimal, int step_place, int zeros) {
  if (zeros < 0) return 0;
  double by_chance = decimal_value(decimal.last == decimal.first ? 10 : 9, -zeros - 1);
  double anywhere = 1 / (double)min_int(decimal.first - step_place + 1, LONG_DIGITS);
  return (1 - ANYWHERE_SHARE) * by_chance + ANYWHERE_SHARE * anywhere;
}

double width_at(const Roundness *roundness, double x) {
  if (x == 0) return step_at(roundness, x);
  Decimal decimal = meant_decimal(x);
  int step_place = place_after(roundness, decimal.first),
      decade = decade_of(roundness, decimal.first);
  double seen = roundness->counts[decade][length_of(decimal)];
  // Long numbers are not told apart: each is taken to end at the column's step, or just past it.
  int long_place = decimal.first - (LONG_DIGITS - 1), last = decimal.last;
  if (last <= long_place) {
    bool is_finer = last < step_place && !roundness->is_computed;
    if (is_finer && step_place <= long_place) seen = 0;
    last = is_finer ? (int)min_int(step_place - 1, long_place) : step_place;
  }
  int zeros = last - step_place;
  double share = (seen + PRIOR_NUMBERS * prior_share(decimal, step_place, zeros)) /
                 (roundness->decade_counts[decade] + PRIOR_NUMBERS);
  if (zeros < 0) share += ldexp(NEW_PLACE_CHANCE, zeros) / (roundness->count + 1);
  // Nine in ten multiples of a power of ten end at its place.
  return share * decimal_value(1, last) / 0.9;
}

int round_numbers_between(const Roundness *roundness, double low, double high, double *numbers) {
  double middle = low / 2 + high / 2;
  double noise = fabs(middle) * decimal_value(1, -MOST_DIGITS);
  double reach = high / 2 - low / 2 + noise;
  int place = place_of_step(roundness, middle);
  for (int finer = 0; finer < MOST_DIGITS && fabs(decimal_round(middle, place) - middle) > reach;
       finer++) {
    place--;
  }
  int count = 0;
  numbers[count++] = decimal_round(middle, place);
  for (int coarser = 1; coarser <= MOST_DIGITS && count < MOST_ROUND_NUMBERS; coarser++) {
    double number = decimal_round(middle, place + coarser);
    if (fabs(number - middle) > reach) break;
    if (number != numbers[count - 1]) numbers[count++] = number;
  }
  return count;
}
