// One computed call of a table function: its arguments, its result, and a way to find rows by key.
#ifndef OUTLIER_TABLES_CALL_H
#define OUTLIER_TABLES_CALL_H

#include "tables/table_function.h"

// Rows whose keys hash alike, chained in order; each entry is a row plus 1.
typedef struct {
  int32_t *heads, *links;
  uint32_t mask;
} KeyChains;

typedef struct Call {
  struct Call *next; // with the same mention and hash
  const TableFunction *function;
  int mention;     // which xBestIndex planned it
  uint64_t hash;   // of the options
  Options options; // owned
  TableResult *result;
  KeyChains by_text, by_number; // each built by the first lookup that needs it
} Call;

// Starts zeroed.
typedef struct {
  CellSet index; // (mention, hash)
  Call **calls;  // by tuple of the index
  int64_t count, capacity;
  Call *latest;
} CallCache;

// Finds the call in the cache, or computes it and adds it there. NULL on failure.
INTERNAL Call *call_obtain(Task *task, CallCache *cache, const TableFunction *function, int mention,
                           const Options *options);
INTERNAL void call_cache_end(CallCache *cache);

// Finds the rows whose key may equal a value, under any affinity and built-in collation; SQLite
// makes the final comparison. Gives the first, or -1; the one after a row is (*links)[row] - 1.
INTERNAL int64_t call_first_with_key(Task *task, Call *call, sqlite3_value *key,
                                     const int32_t **links);

#endif
