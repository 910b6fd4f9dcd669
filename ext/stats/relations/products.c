// Finding products and ratios. For each form of two columns b and c, and each third column a, the
// quotient a / form is compared between a few pairs of rows, which is enough to dismiss nearly all.
#include "stats/order/sample.h"
#include "stats/relations/search.h"

#include <stdlib.h>

// first * second^power, where each is so much of b and so much of c.
typedef struct {
  double first[2], second[2];
  int power;
} ProductForm;

static const ProductForm PRODUCT_FORMS[] = {
    {{1, 0}, {0, 1}, 1},   // b * c
    {{1, 0}, {0, 1}, -1},  // b / c
    {{1, 0}, {0, 1}, -2},  // b / c^2, as a body mass index is
    {{1, 0}, {1, 1}, -1},  // b / (b + c), a share
    {{1, -1}, {0, 1}, -1}, // (b - c) / c, a change
};

// A form is dismissed after so many pairs of rows disagree, and tried in full after so many agree.
enum { PROBE_ROWS = 96, MOST_MISSES = 7, FEWEST_HITS = 10 };

// The most digits of a factor, such as the 703 of a body mass index in pounds and inches.
enum { FACTOR_DIGITS = 3 };

// Some values on the probe rows, and how far rounding may have moved each, as a share of its size.
typedef struct {
  double values[PROBE_ROWS], errors[PROBE_ROWS];
  bool is_whole;
} Probe;

static Probe probe_column(const RowSample *rows, int column, int32_t count) {
  const Roundness *roundness = &rows->roundness[column];
  // A column that is mostly one number would only stand in for a constant.
  const Levels *values = &rows->values[column];
  bool is_factor =
      values->count > 0 &&
      (values->values[0] == 0 || 2 * frequency_of(values, values->values[0]) < values->total);
  Probe probe = {.is_whole = roundness->last_place >= 0};
  for (int32_t i = 0; i < count; i++) {
    double x = is_factor ? sample_row(rows, i)[column] : NAN;
    probe.values[i] = x == 0 ? NAN : x;
    probe.errors[i] = step_at(roundness, x) / 2 / fabs(x) + 1e-6;
  }
  return probe;
}

// Whole numbers are taken for exact here, or else every form would fit a table of small counts.
static void probe_form(const ProductForm *form, const Probe *b, const Probe *c, int32_t count,
                       Probe *out) {
  for (int32_t i = 0; i < count; i++) {
    double values[2] = {b->values[i], c->values[i]};
    double errors[2] = {b->is_whole ? 0 : b->errors[i], c->is_whole ? 0 : c->errors[i]};
    double first = 0, second = 0, first_error = 0, second_error = 0;
    for (int j = 0; j < 2; j++) {
      first += form->first[j] * values[j];
      second += form->second[j] * values[j];
      first_error += fabs(form->first[j] * values[j]) * errors[j];
      second_error += fabs(form->second[j] * values[j]) * errors[j];
    }
    double power = abs(form->power) == 2 ? second * second : second;
    out->values[i] = form->power > 0 ? first * power : first / power;
    out->errors[i] = first_error / fabs(first) + abs(form->power) * second_error / fabs(second);
  }
}

// The quotients a / form of the rows that agree with the row before, if enough do; otherwise none.
// Two rows with the same a prove nothing.
static int agreeing_quotients(const Probe *a, const Probe *form, int32_t count, double *quotients) {
  int hits = 0, misses = 0;
  int32_t before = -1;
  for (int32_t i = 0; i < count && misses < MOST_MISSES; i++) {
    double quotient = a->values[i] / form->values[i];
    if (!isfinite(quotient) || (before >= 0 && a->values[i] == a->values[before])) continue;
    if (before >= 0) {
      double errors = a->errors[i] + form->errors[i] + a->errors[before] + form->errors[before];
      double other = a->values[before] / form->values[before];
      bool agrees = fabs(quotient - other) <= errors * fabs(quotient);
      if (agrees) quotients[hits++] = quotient;
      misses += !agrees;
      if (misses > 2 && misses > hits) return 0;
    }
    before = i;
  }
  return hits >= FEWEST_HITS ? hits : 0;
}

static ColumnSum sum_of_pair(const double *amounts, int b, int c) {
  ColumnSum sum = {0};
  if (amounts[0] != 0) sum.terms[sum.count++] = (struct Term){b, amounts[0]};
  if (amounts[1] != 0) sum.terms[sum.count++] = (struct Term){c, amounts[1]};
  return sum;
}

// a = b c / 27 has an exact factor only as b = 27 a / c.
static bool is_better_as_ratio(double factor) {
  if (!(fabs(factor) < 1 && fabs(factor) > 1e-3)) return false;
  double rounded = decimal_round(factor, decimal_of(factor, 1).first);
  return fabs(round(1 / factor) * factor - 1) < fabs(rounded / factor - 1) - 0.01;
}

static void try_form(RelationSearch *search, const ProductForm *form, const Probe *columns, int b,
                     int c, int32_t count) {
  Probe of_form;
  probe_form(form, &columns[b], &columns[c], count, &of_form);
  for (int a = 0; a < search->width && search_goes_on(search, 32); a++) {
    double quotients[PROBE_ROWS];
    int hits = a == b || a == c ? 0 : agreeing_quotients(&columns[a], &of_form, count, quotients);
    if (hits == 0) continue;
    Relation relation = {1, sum_of_pair(form->first, b, c), sum_of_pair(form->second, b, c),
                         .power = form->power};
    list_members(search, &relation, a);
    if (is_implied(search, &relation)) continue;
    double estimate = array_median(search->task, quotients, hits);
    if (form->power > 0 && is_better_as_ratio(estimate)) continue;
    round_constant(search, &relation, &relation.factor, estimate, FACTOR_DIGITS);
    consider_relation(search, &relation);
  }
}

void search_products(RelationSearch *search) {
  int width = search->width;
  int32_t count = (int32_t)min_int(search->rows->count, PROBE_ROWS);
  ArenaMark mark = arena_mark(search->task);
  Probe *columns = arena_alloc(search->task, width, sizeof *columns);
  for (int i = 0; columns && i < width; i++) columns[i] = probe_column(search->rows, i, count);
  for (int form = 0; columns && form < COUNT_OF(PRODUCT_FORMS); form++) {
    for (int pair = 0; pair < width * width && search_goes_on(search, PROBE_ROWS); pair++) {
      int b = pair / width, c = pair % width;
      if (b != c) try_form(search, &PRODUCT_FORMS[form], columns, b, c, count);
    }
  }
  arena_release(search->task, mark);
}
