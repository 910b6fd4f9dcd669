// The parts of table_module.c: its planner, IN lists, lookups and kept calls.
#ifndef OUTLIER_SQL_TABLE_PARTS_H
#define OUTLIER_SQL_TABLE_PARTS_H

#include "base/hash_index.h"
#include "sql/table_function.h"

// table_planner.c
// xBestIndex for a table function: which of a query's constraints are its options, and which is
// served by a lookup. The plan reaches xFilter as text, with two characters for each value: a Use,
// and the option or column that it is for.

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

// in_lists.c
// Options that are set by IN. SQLite would run through such a list itself, but pass over a NULL in
// it without a word; so from 3.38 on, where it can, it is asked for the whole list instead.

// For xBestIndex. Both are false on an older SQLite.
INTERNAL bool is_in_list(sqlite3_index_info *info, int constraint);
INTERNAL bool take_whole_list(sqlite3_index_info *info, int constraint);

// SQLite does not say that a constraint is part of `(a, b) IN (...)`, and checks each part without
// its affinity, so that text fails to match a number. Fails if running SQL has `column` in one.
INTERNAL void refuse_row_value_in(Task *task, const char *column);

typedef struct {
  sqlite3_value **values; // owned
  int64_t count, capacity, position;
} ValueList;

// The values that each option takes in turn. Starts zeroed.
typedef struct {
  ValueList lists[MAX_OPTIONS];
  int count;     // of the options
  bool is_empty; // some list is, so there is no combination
} Combinations;

// Gives an option its one value, or all those of a list that was taken whole.
INTERNAL void combinations_add_value(Task *task, Combinations *all, int option,
                                     sqlite3_value *value);
INTERNAL void combinations_add_list(Task *task, Combinations *all, int option, const char *name,
                                    sqlite3_value *list);

// Moves on to the next combination; false after the last.
INTERNAL bool combinations_advance(Combinations *all);
INTERNAL void combinations_fill(const Combinations *all, Arguments *arguments);

// Leaves it as it started.
INTERNAL void combinations_end(Combinations *all);

// table_lookup.c
// Finding the rows of a table function's result by the value of one column, for a join.

enum { NO_ROW = -1 };

// What is looked for. It matches every value that may equal it under any affinity and any built-in
// collation; SQLite makes the final comparison.
typedef struct {
  uint64_t hash;
  bool as_number; // text is hashed as the number that it spells
} LookupKey;

// Rows whose keys hash alike, chained in order. Starts zeroed.
typedef struct {
  HashIndex hashes;
  int32_t *first; // by entry of `hashes`
  int32_t *next;  // by row; NO_ROW at the end of a chain
} RowChains;

INTERNAL LookupKey lookup_key(Cell value);

// The first row that may match, or NO_ROW. The first call builds the chains, which then serve only
// keys with the same `as_number`.
INTERNAL int32_t find_first_row(Task *task, RowChains *chains, TableResult *result,
                                const ResultColumn *column, LookupKey key);
INTERNAL void row_chains_end(RowChains *chains);

// table_calls.c
// The calls of a table function that one run of a statement has made. A join or a correlated
// subquery asks for the same call again and again, so results are kept.

typedef struct {
  const TableFunction *function;
  int plan_number;     // tells apart the places where the statement calls the function
  uint64_t hash;       // of the arguments
  Arguments arguments; // owned
  TableResult *result; // NULL if it was dropped to save memory
  bool is_pinned;      // it was wanted again after that, and now stays
  RowChains by_text, by_number;
} Call;

// Starts zeroed.
typedef struct {
  HashIndex index;
  Call **calls; // by entry of the index
  int64_t count, capacity;
  Call *latest;
  int64_t first_droppable; // no call before this has a result that may be dropped
  int64_t droppable_weight;
} CallCache;

// Finds the call in the cache, or computes it. NULL on failure. The result of an earlier call may
// be dropped.
INTERNAL Call *obtain_call(Task *task, CallCache *cache, const TableFunction *function,
                           int plan_number, const Arguments *arguments);
INTERNAL void call_cache_end(CallCache *cache);

#endif
