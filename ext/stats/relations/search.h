// The search for relations. Two searches propose them, and one test says which are kept.
#ifndef OUTLIER_STATS_RELATIONS_SEARCH_H
#define OUTLIER_STATS_RELATIONS_SEARCH_H

#include "stats/relations/relation.h"

// Fewer complete rows than this can satisfy one of many formulas by chance.
enum { FEWEST_RELATION_ROWS = 20 };

typedef struct {
  Task *task;
  const RowSample *rows;
  int width; // the columns that are searched
  Relations found;
} RelationSearch;

static inline bool search_goes_on(RelationSearch *search, int64_t work) {
  return search->found.count < search->width && task_tick(search->task, work);
}

// Lists the members of a relation whose formula is set, all as rounded.
INTERNAL void list_members(const RelationSearch *search, Relation *relation, int left);

// The share of the complete rows, among the first `count`, in which it holds; 0 if they are too
// few.
INTERNAL double share_that_holds(RelationSearch *search, const Relation *relation, int32_t count);

// Sets one of the relation's numbers to the shortest rounding of `estimate`, of up to
// `most_digits`, under which it holds about as often as under any. Returns how often that is.
INTERNAL double round_constant(RelationSearch *search, Relation *relation, double *constant,
                               double estimate, int most_digits);

// Whether a relation among some of its members has been found.
INTERNAL bool is_implied(const RelationSearch *search, const Relation *relation);

// Keeps it if it holds nearly always, and would not by chance.
INTERNAL void consider_relation(RelationSearch *search, Relation *relation);

INTERNAL void search_sums(RelationSearch *search);
INTERNAL void search_products(RelationSearch *search);

#endif
