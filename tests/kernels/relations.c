// stats/roundness.c, against a sum over every number, and the solving of relations.
#include "kernels.h"

#include "stats/relations/relation.h"

// Of numbers from 100 to 1,000 in tenths, of which a share were rounded to whole ones.
static Roundness roundness_of_tenths(Task *task, Random *random, double whole_share) {
  enum { ROWS = 400 };
  double values[ROWS];
  for (int i = 0; i < ROWS; i++) {
    values[i] = (1000 + random_below(random, 9000)) / 10.0;
    if (random_share(random) < whole_share) values[i] = floor(values[i]);
  }
  Levels levels = rank_levels(task, values, (GroupRows){.count = ROWS});
  Roundness roundness;
  roundness_fit(&roundness, task, &levels, 100, 1000);
  levels_end(&levels);
  return roundness;
}

// Under an even density, a number's probability is its width over that of the decade.
static void test_widths(Task *task, Random *random, double whole_share) {
  Roundness roundness = roundness_of_tenths(task, random, whole_share);
  double all = 0, whole = 0;
  for (int tenths = 1000; tenths < 10000; tenths++) {
    double probability = width_at(&roundness, tenths / 10.0) / 900;
    all += probability;
    if (tenths % 10 == 0) whole += probability;
  }
  expect_near("the-widths-of-all-numbers-fill-their-decade", all, 1, 0.02);
  expect_near("whole-numbers-are-as-likely-as-in-the-column", whole,
              whole_share + (1 - whole_share) / 10, 0.08);
}

// c0 = 2.5 (c1 - c2 + 7) c3^power, where c0 is rounded to tenths and the others are exact.
static void test_solving(const Roundness *roundness, int power) {
  Relation relation = {.factor = 2.5,
                       .first = {2, {{1, 1}, {2, -1}}, 7},
                       .second = {1, {{3, 1}}, 0},
                       .power = power,
                       .count = power == 0 ? 3 : 4};
  for (int i = 0; i < relation.count; i++) {
    relation.members[i] = (struct Member){i, .is_rounded = i == 0, .roundness = roundness};
  }
  double row[] = {NAN, 300.3, 120.9, 1.3};
  row[0] = round(10 * 2.5 * (row[1] - row[2] + 7) * pow(row[3], power)) / 10;
  for (int column = 0; column < relation.count; column++) {
    double truth = row[column];
    Interval found = solve_relation(&relation, row, column);
    expect_true("a-solution-holds-the-true-value", found.low <= truth && truth <= found.high);
    const double shares[] = {-0.05, 0.05, 0.95, 1.05};
    for (int i = 0; i < COUNT_OF(shares); i++) {
      row[column] = found.low + shares[i] * (found.high - found.low);
      bool is_inside = shares[i] > 0 && shares[i] < 1;
      expect_true("a-relation-holds-just-within-its-solution",
                  test_relation(&relation, row) == (is_inside ? RELATION_HOLDS : RELATION_BROKEN));
    }
    row[column] = truth;
  }
}

void test_relations(Task *task, Random *random) {
  test_widths(task, random, 0);
  test_widths(task, random, 0.5);
  Roundness roundness = roundness_of_tenths(task, random, 0);
  for (int power = -2; power <= 2; power++) test_solving(&roundness, power);
}
