// One computed call of a table function: its arguments, its result, and a way to find rows by key.
#ifndef OUTLIER_TABLES_CALL_H
#define OUTLIER_TABLES_CALL_H

#include "tables/table_function.h"

typedef struct Call {
  struct Call *next;
  const TableFunction *function;
  int mention;     // which xBestIndex planned it
  uint64_t hash;   // of the options
  Options options; // owned
  TableResult *result;

  // Chains of rows whose keys hash alike, each entry a row plus 1; built by the first lookup.
  int32_t *chain_heads, *chain_links;
  uint32_t chain_mask;
} Call;

// Finds the call in a list, or computes it and adds it there. NULL on failure.
INTERNAL Call *call_obtain(Task *task, Call **list, const TableFunction *function, int mention,
                           const Options *options);
INTERNAL void call_list_free(Call *list);

// The rows whose key may equal a value, under any affinity and built-in collation, in order; SQLite
// makes the final comparison. Both give the result's count when there are no more.
INTERNAL int64_t call_first_with_key(Task *task, Call *call, sqlite3_value *key);
INTERNAL int64_t call_next_with_key(const Call *call, int64_t row);

#endif
