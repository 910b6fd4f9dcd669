// The calls of a table function that one run of a statement has made. A join or a correlated
// subquery asks for the same call again and again, so results are kept.
#ifndef OUTLIER_SQL_TABLE_CALLS_H
#define OUTLIER_SQL_TABLE_CALLS_H

#include "sql/table_lookup.h"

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
