// xBestIndex for a table function: which of a query's constraints are its options, and which is
// served by a lookup. The plan reaches xFilter as text, with two characters for each value: a Use,
// and the option or column that it is for.
#ifndef OUTLIER_SQL_TABLE_PLANNER_H
#define OUTLIER_SQL_TABLE_PLANNER_H

#include "sql/table_function.h"

typedef enum {
  USE_EQUALS = '=',  // an option set by = or as a positional argument
  USE_IS = ':',      // by IS, which NULL can pass
  USE_LIST = '*',    // by IN, with the whole list as its value
  USE_LOOKUP = '?',  // a result column to look up
  USE_UNPASSED = '!' // no value: an option that the query reads but does not pass; it comes last
} Use;

typedef struct {
  Use use;
  int index;
} PlanTerm;

enum { PLAN_INDEX_ORIGIN = '0' };

// `position` may be the number of values, for a final USE_UNPASSED.
// The term's `use` is 0 if there is none.
static inline PlanTerm plan_term(const char *plan, ptrdiff_t position) {
  const char *term = plan + 2 * position;
  return (PlanTerm){(Use)term[0], term[0] ? term[1] - PLAN_INDEX_ORIGIN : 0};
}

// Fills in all of `info` but idxNum. Returns SQLITE_CONSTRAINT if an option has no value yet at
// this place in the join, and otherwise the task's code.
INTERNAL int plan_table_call(Task *task, const TableFunction *function, sqlite3_index_info *info);

#endif
