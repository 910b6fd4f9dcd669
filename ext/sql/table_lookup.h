// Finding the rows of a table function's result by the value of one column, for a join.
#ifndef OUTLIER_SQL_TABLE_LOOKUP_H
#define OUTLIER_SQL_TABLE_LOOKUP_H

#include "base/hash_index.h"
#include "sql/table_function.h"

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

#endif
