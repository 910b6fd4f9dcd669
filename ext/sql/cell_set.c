#include "sql/cell_set.h"

static inline uint64_t tuple_hash(const CellSet *set, const Cell *tuple) {
  uint64_t hash = 0;
  for (int i = 0; i < set->width; i++) hash = cell_hash(hash, tuple[i]);
  return hash;
}

OUT_OF_LINE static bool same_number(const Cell *a, const Cell *b) {
  Cell x = cell_as_whole(*a), y = cell_as_whole(*b);
  return cells_identical(x, y);
}

typedef struct {
  const CellSet *set;
  const Cell *tuple;
} WantedTuple;

static inline bool is_wanted_tuple(const void *context, int32_t entry) {
  const WantedTuple *wanted = context;
  const Cell *a = cell_set_tuple(wanted->set, entry), *b = wanted->tuple;
  for (int i = 0; i < wanted->set->width; i++) {
    bool equal = a[i].type == b[i].type ? cells_identical(a[i], b[i]) : same_number(&a[i], &b[i]);
    if (!equal) return false;
  }
  return true;
}

int32_t cell_set_find(const CellSet *set, const Cell *tuple) {
  WantedTuple wanted = {set, tuple};
  return hash_index_find(&set->index, tuple_hash(set, tuple), is_wanted_tuple, &wanted);
}

OUT_OF_LINE static bool keep_tuple(Task *task, CellSet *set, const Cell *tuple) {
  Cell *tuples = task_reserve(task, set->tuples, &set->capacity, set->count + 1,
                              (size_t)set->width * sizeof(Cell));
  if (!tuples) return false;
  set->tuples = tuples;
  Cell *kept = tuples + set->count * set->width;
  set->count++;
  for (int i = 0; i < set->width; i++) {
    kept[i] = tuple[i];
    if (!cell_has_bytes(tuple[i])) continue;
    char *bytes = task_alloc_zeroed(task, (int64_t)tuple[i].length + 1, 1);
    kept[i].bytes = bytes ? memcpy(bytes, tuple[i].bytes, (size_t)tuple[i].length) : NULL;
    set->has_text |= tuple[i].type == SQLITE_TEXT;
  }
  return task_ok(task);
}

static inline int32_t add_tuple(Task *task, CellSet *set, const Cell *tuple) {
  if (!task_ok(task)) return NO_ENTRY;
  WantedTuple wanted = {set, tuple};
  int32_t entry =
      hash_index_add(task, &set->index, tuple_hash(set, tuple), is_wanted_tuple, &wanted);
  bool is_new = entry == set->count;
  return is_new && !keep_tuple(task, set, tuple) ? NO_ENTRY : entry;
}

int32_t cell_set_add(Task *task, CellSet *set, const Cell *tuple) {
  return add_tuple(task, set, tuple);
}

int32_t cell_set_add_values(Task *task, CellSet *set, sqlite3_value **values) {
  Cell tuple[MAX_TUPLE_WIDTH];
  tuple[0] = cell_of(task, values[0]);
  for (int i = 1; i < set->width; i++) tuple[i] = cell_of(task, values[i]);
  return add_tuple(task, set, tuple);
}

void cell_set_end(CellSet *set) {
  for (int64_t i = 0; i < set->count * set->width; i++) {
    if (cell_has_bytes(set->tuples[i])) sqlite3_free((void *)set->tuples[i].bytes);
  }
  sqlite3_free(set->tuples);
  hash_index_end(&set->index);
  *set = (CellSet){.width = set->width};
}
