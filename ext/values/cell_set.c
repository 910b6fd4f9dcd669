#include "values/cell_set.h"

// Open addressing, at most half full.
typedef struct CellSlot {
  uint32_t hash;
  int32_t number_after; // the tuple's number plus 1; 0 in an empty slot
} CellSlot;

static inline uint32_t tuple_hash(const CellSet *set, const Cell *tuple) {
  uint64_t hash = 0;
  for (int i = 0; i < set->width; i++) hash = cell_hash(hash, tuple[i]);
  return (uint32_t)hash;
}

OUT_OF_LINE static bool same_number(const Cell *a, const Cell *b) {
  Cell x = cell_as_whole(*a), y = cell_as_whole(*b);
  return cells_identical(x, y);
}

static inline bool tuples_equal(const Cell *a, const Cell *b, int width) {
  for (int i = 0; i < width; i++) {
    bool equal = a[i].type == b[i].type ? cells_identical(a[i], b[i]) : same_number(&a[i], &b[i]);
    if (!equal) return false;
  }
  return true;
}

// The tuple's slot, or the empty one where it belongs.
static inline CellSlot *find_slot(const CellSet *set, const Cell *tuple, uint32_t hash) {
  for (uint32_t i = hash;; i++) {
    CellSlot *slot = &set->slots[i & set->slot_mask];
    if (!slot->number_after) return slot;
    if (slot->hash != hash) continue;
    if (tuples_equal(cell_set_tuple(set, slot->number_after - 1), tuple, set->width)) return slot;
  }
}

int32_t cell_set_find(const CellSet *set, const Cell *tuple) {
  return set->slots ? find_slot(set, tuple, tuple_hash(set, tuple))->number_after - 1 : -1;
}

OUT_OF_LINE static bool grow_slots(Task *task, CellSet *set) {
  uint32_t mask = set->slots ? set->slot_mask * 2 + 1 : 15;
  CellSlot *slots = task_alloc_zeroed(task, (int64_t)mask + 1, sizeof *slots);
  if (!slots) return false;
  for (uint32_t i = 0; set->slots && i <= set->slot_mask; i++) {
    if (!set->slots[i].number_after) continue;
    uint32_t place = set->slots[i].hash;
    while (slots[place & mask].number_after) place++;
    slots[place & mask] = set->slots[i];
  }
  sqlite3_free(set->slots);
  set->slots = slots;
  set->slot_mask = mask;
  return true;
}

OUT_OF_LINE static bool keep_tuple(Task *task, CellSet *set, const Cell *tuple) {
  Cell *tuples = task_reserve(task, set->tuples, &set->capacity, set->count + 1,
                              (size_t)set->width * sizeof(Cell));
  if (!tuples) return false;
  set->tuples = tuples;
  Cell *kept = tuples + set->count++ * set->width;
  for (int i = 0; i < set->width; i++) {
    kept[i] = tuple[i];
    if (!cell_has_bytes(tuple[i])) continue;
    char *bytes = task_alloc_zeroed(task, (int64_t)tuple[i].length + 1, 1);
    kept[i].bytes = bytes ? memcpy(bytes, tuple[i].bytes, (size_t)tuple[i].length) : NULL;
    set->has_text |= tuple[i].type == SQLITE_TEXT;
  }
  return task_ok(task);
}

int32_t cell_set_add(Task *task, CellSet *set, const Cell *tuple) {
  // Small sets are kept sparser still, since a second probe is a mispredicted branch.
  int64_t wanted = set->count * (set->count < 4096 ? 8 : 2);
  if (wanted >= set->slot_mask && !grow_slots(task, set)) return -1;
  uint32_t hash = tuple_hash(set, tuple);
  CellSlot *slot = find_slot(set, tuple, hash);
  if (!slot->number_after && keep_tuple(task, set, tuple)) {
    *slot = (CellSlot){hash, (int32_t)set->count};
  }
  return slot->number_after - 1;
}

OUT_OF_LINE static int32_t add_any_values(Task *task, CellSet *set, sqlite3_value **values) {
  Cell tuple[MAX_TUPLE_WIDTH];
  tuple[0] = cell_of(task, values[0]);
  for (int i = 1; i < set->width; i++) tuple[i] = cell_of(task, values[i]);
  return cell_set_add(task, set, tuple);
}

// Most groups are told by one integer, which a cache indexed by its low bits finds without hashing.
typedef struct RecentInteger {
  int64_t integer;
  int32_t number_after;
} RecentInteger;

int32_t cell_set_add_values(Task *task, CellSet *set, sqlite3_value **tuple) {
  enum { RECENT_INTEGERS = 2048 };
  if (set->width > 1 || sqlite3_value_type(*tuple) != SQLITE_INTEGER) {
    return add_any_values(task, set, tuple);
  }
  if (!set->recent) set->recent = task_alloc_zeroed(task, RECENT_INTEGERS, sizeof *set->recent);
  if (!set->recent) return -1;
  int64_t integer = sqlite3_value_int64(*tuple);
  RecentInteger *recent = &set->recent[(uint64_t)integer % RECENT_INTEGERS];
  if (recent->integer != integer || !recent->number_after) {
    *recent = (RecentInteger){integer, add_any_values(task, set, tuple) + 1};
  }
  return recent->number_after - 1;
}

void cell_set_end(CellSet *set) {
  for (int64_t i = 0; i < set->count * set->width; i++) {
    if (cell_has_bytes(set->tuples[i])) sqlite3_free((void *)set->tuples[i].bytes);
  }
  sqlite3_free(set->tuples);
  sqlite3_free(set->slots);
  sqlite3_free(set->recent);
  *set = (CellSet){.width = set->width};
}
