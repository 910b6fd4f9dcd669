#include "stats/relations/relation.h"

#include "text/decimal.h"
#include "text/names.h"

#include <stdlib.h>

// The relative error that arithmetic leaves in a double, and in a number that was a float.
#define DOUBLE_NOISE 1e-11
#define SINGLE_NOISE 2e-7

// A relation does not give a value if it leaves open more than this share of the column's width.
#define MOST_VAGUENESS 0.1

int member_of(const Relation *relation, int column) {
  for (int i = 0; i < relation->count; i++) {
    if (relation->members[i].column == column) return i;
  }
  return -1;
}

static double sum_in_row(const ColumnSum *sum, const double *row) {
  double total = sum->constant;
  for (int i = 0; i < sum->count; i++)
    total += sum->terms[i].coefficient * row[sum->terms[i].column];
  return total;
}

// The difference of the two sides, with any divisor multiplied out. So it is linear in each member,
// or in its square.
static double imbalance(const Relation *relation, const double *row) {
  double left = row[relation->members[0].column];
  double right = relation->factor * sum_in_row(&relation->first, row);
  if (relation->power == 0) return left - right;
  double second = sum_in_row(&relation->second, row);
  if (abs(relation->power) == 2) second *= second;
  return relation->power > 0 ? left - right * second : left * second - right;
}

static double imbalance_with(const Relation *relation, double *row, int column, double x) {
  double kept = row[column];
  row[column] = x;
  double result = imbalance(relation, row);
  row[column] = kept;
  return result;
}

// How much of an imbalance the rounding of the members can explain.
static double tolerance_of(const Relation *relation, double *row) {
  double at_row = imbalance(relation, row), tolerance = 0;
  for (const struct Member *member = relation->members;
       member < relation->members + relation->count; member++) {
    double x = row[member->column];
    double error = fabs(x) * (member->roundness->is_computed ? SINGLE_NOISE : DOUBLE_NOISE);
    if (member->is_rounded) error += step_at(member->roundness, x) / 2;
    tolerance +=
        fabs(imbalance_with(relation, row, member->column, x + copysign(error, x)) - at_row);
  }
  return tolerance;
}

RelationState test_relation(const Relation *relation, double *row) {
  double size = fabs(imbalance(relation, row));
  if (!isfinite(size)) return RELATION_UNTESTED;
  return size == 0 || size <= tolerance_of(relation, row) ? RELATION_HOLDS : RELATION_BROKEN;
}

int broken_relation(const Relations *relations, double *row, int column) {
  for (int i = 0; i < relations->count; i++) {
    const Relation *relation = &relations->items[i];
    if (member_of(relation, column) >= 0 && test_relation(relation, row) == RELATION_BROKEN)
      return i;
  }
  return -1;
}

Interval solve_relation(const Relation *relation, double *row, int column) {
  bool is_squared = abs(relation->power) == 2 && relation->second.terms[0].column == column;
  // Two points give the line. The second is taken again near the root, where it loses no digits.
  double at_zero = imbalance_with(relation, row, column, 0);
  double probe = max_real(fabs(at_zero), 1), slope = NAN, root = NAN;
  for (int round = 0; round < 2 && probe > 0; round++) {
    slope =
        (imbalance_with(relation, row, column, is_squared ? sqrt(probe) : probe) - at_zero) / probe;
    root = -at_zero / slope;
    probe = fabs(root);
  }
  if (!isfinite(root) || (is_squared && root < 0)) return (Interval){NAN, NAN};
  double kept = row[column];
  row[column] = is_squared ? sqrt(root) : root;
  double reach = tolerance_of(relation, row) / fabs(slope);
  row[column] = kept;
  if (!is_squared) return (Interval){root - reach, root + reach};
  return (Interval){sqrt(max_real(root - reach, 0)), sqrt(root + reach)};
}

static void append_signed(sqlite3_str *text, double x, bool is_first) {
  if (x < 0 || !is_first) sqlite3_str_appendall(text, is_first ? "-" : x < 0 ? " - " : " + ");
}

static void append_sum(sqlite3_str *text, const ColumnSum *sum, bool in_product,
                       const char *const *names) {
  bool needs_brackets = in_product && sum->count + (sum->constant != 0) > 1;
  if (needs_brackets) sqlite3_str_appendchar(text, 1, '(');
  for (int i = 0; i < sum->count; i++) {
    double size = fabs(sum->terms[i].coefficient);
    append_signed(text, sum->terms[i].coefficient, i == 0);
    if (size != 1) sqlite3_str_appendf(text, "%s * ", decimal_text(size).text);
    append_rule_name(text, names[sum->terms[i].column]);
  }
  if (sum->constant != 0) {
    append_signed(text, sum->constant, sum->count == 0);
    sqlite3_str_appendall(text, decimal_text(fabs(sum->constant)).text);
  }
  if (needs_brackets) sqlite3_str_appendchar(text, 1, ')');
}

void append_relation(sqlite3_str *text, const Relation *relation, const char *const *names) {
  append_rule_name(text, names[relation->members[0].column]);
  sqlite3_str_appendall(text, " = ");
  if (relation->factor != 1)
    sqlite3_str_appendf(text, "%s * ", decimal_text(relation->factor).text);
  append_sum(text, &relation->first, relation->power != 0, names);
  for (int i = 0; i < abs(relation->power); i++) {
    sqlite3_str_appendall(text, relation->power > 0 ? " * " : " / ");
    append_sum(text, &relation->second, true, names);
  }
}

// Of the numbers in an interval, the one that the column is the likeliest to hold.
static double likeliest_number(const RowSample *sample, int column, Interval interval) {
  const Roundness *roundness = &sample->roundness[column];
  double numbers[MOST_ROUND_NUMBERS], best = NAN, best_weight = -1;
  int count = round_numbers_between(roundness, interval.low, interval.high, numbers);
  for (int i = 0; i < count; i++) {
    double weight =
        width_at(roundness, numbers[i]) * (1 + frequency_of(&sample->values[column], numbers[i]));
    if (weight > best_weight) best = numbers[i];
    best_weight = max_real(weight, best_weight);
  }
  return best;
}

// What all the relations allow of a cell; NaN if they say nothing, or contradict one another.
static Interval solve_relations(const Relations *relations, double *row, int column) {
  Interval all = {NAN, NAN};
  for (int i = 0; i < relations->count; i++) {
    if (member_of(&relations->items[i], column) < 0) continue;
    Interval one = solve_relation(&relations->items[i], row, column);
    if (isnan(one.low)) continue;
    all = (Interval){max_real(all.low, one.low), min_real(all.high, one.high)};
  }
  return all.low <= all.high ? all : (Interval){NAN, NAN};
}

void complete_by_relations(const Relations *relations, const RowSample *sample, double *row) {
  int width = (int)min_int(sample->width, MAX_MODEL_COLUMNS);
  // The cell with the narrowest interval goes first, since the others may be worked out from it.
  for (int round = 0; round < relations->count; round++) {
    int best = -1;
    Interval best_interval = {0, 0};
    double least_vagueness = MOST_VAGUENESS;
    for (int column = 0; column < width; column++) {
      if (!isnan(row[column])) continue;
      Interval interval = solve_relations(relations, row, column);
      double vagueness = (interval.high - interval.low) / sample->fences[column].spread;
      if (!(vagueness < least_vagueness)) continue;
      best = column;
      best_interval = interval;
      least_vagueness = vagueness;
    }
    if (best < 0) return;
    row[best] = likeliest_number(sample, best, best_interval);
  }
}
