// Numbers distinct tuples of cells from 0, in the order in which they first come.
// Cells are equal as in SQL under the BINARY collation, except that NULL equals NULL.
#ifndef OUTLIER_SQL_CELL_SET_H
#define OUTLIER_SQL_CELL_SET_H

#include "base/hash_index.h"
#include "sql/cell.h"

enum { MAX_TUPLE_WIDTH = 100 };

// Starts zeroed but for its width.
typedef struct {
  int width;
  bool has_text;
  int64_t count, capacity;
  Cell *tuples; // own their bytes, which end in a NUL
  HashIndex index;
} CellSet;

static inline uint64_t cell_hash(uint64_t hash, Cell cell) {
  if (cell_has_bytes(cell)) return hash_bytes(hash, cell.bytes, (size_t)cell.length);
  return hash_mix(hash ^ (cell.type == SQLITE_NULL ? 0 : (uint64_t)cell_as_whole(cell).integer));
}

static inline const Cell *cell_set_tuple(const CellSet *set, int64_t number) {
  return set->tuples + number * set->width;
}

// The tuple's number; NO_ENTRY if it is absent, or could not be added.
INTERNAL int32_t cell_set_find(const CellSet *set, const Cell *tuple);
INTERNAL int32_t cell_set_add(Task *task, CellSet *set, const Cell *tuple);
INTERNAL int32_t cell_set_add_values(Task *task, CellSet *set, sqlite3_value **values);
INTERNAL void cell_set_end(CellSet *set);

#endif
