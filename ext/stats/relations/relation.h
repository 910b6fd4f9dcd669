// A relation that holds among the numbers of nearly every row, to within their rounding:
//   left = factor * first * second^power
// where `first` and `second` are sums of columns, and the power is from -2 to 2.
// A row is an array of numbers by column, NaN where missing.
#ifndef OUTLIER_STATS_RELATIONS_RELATION_H
#define OUTLIER_STATS_RELATIONS_RELATION_H

#include "stats/row_sample.h"

enum { MAX_SUM_TERMS = 16, MAX_RELATION_COLUMNS = MAX_SUM_TERMS + 1 };

typedef struct {
  int count;
  struct Term {
    int column;
    double coefficient;
  } terms[MAX_SUM_TERMS];
  double constant;
} ColumnSum;

typedef struct {
  double factor;
  ColumnSum first, second; // with a power of 2 or -2, the second is one column that the first lacks
  int power;

  int count;
  struct Member {
    int column;      // the first member is `left`
    bool is_rounded; // and not exact, as a count or a price is
    const Roundness *roundness;
  } members[MAX_RELATION_COLUMNS];
  double broken_share; // of the complete rows
} Relation;

// The member's place, or -1.
INTERNAL int member_of(const Relation *relation, int column);

typedef enum { RELATION_UNTESTED, RELATION_HOLDS, RELATION_BROKEN } RelationState;

// Untested if the row lacks a member. The row is changed meanwhile, here and below.
INTERNAL RelationState test_relation(const Relation *relation, double *row);

// The values of one member for which it holds, given the others. NaN if any value would do, or
// none.
typedef struct {
  double low, high;
} Interval;
INTERNAL Interval solve_relation(const Relation *relation, double *row, int column);

// Appends it as a rule is written, such as `total = fare + tax`. `names` is by column.
INTERNAL void append_relation(sqlite3_str *text, const Relation *relation,
                              const char *const *names);

typedef struct {
  Relation *items; // for sqlite3_free()
  int count;
} Relations;

// Finds sums, differences, products and ratios among the first MAX_MODEL_COLUMNS columns of a
// sample; at most one for each column. The sample must outlive them.
INTERNAL Relations find_relations(Task *task, const RowSample *sample);

// The first relation that has the column as a member and that the row breaks, or -1.
INTERNAL int broken_relation(const Relations *relations, double *row, int column);

// Fills the cells of a row that the relations give, directly or by way of one another.
INTERNAL void complete_by_relations(const Relations *relations, const RowSample *sample,
                                    double *row);

#endif
