#include "base/hash_index.h"

enum { FEWEST_SLOTS = 16, SPARSE_SLOTS = 32768 };

bool hash_index_grow(Task *task, HashIndex *index) {
  int64_t old_size = index->slots ? (int64_t)index->mask + 1 : 0;
  int64_t size = max_int(2 * old_size, FEWEST_SLOTS);
  HashSlot *slots = task_alloc(task, size, sizeof *slots);
  if (!slots) return false;
  for (int64_t i = 0; i < size; i++) slots[i] = (HashSlot){0, NO_ENTRY};
  uint32_t mask = (uint32_t)size - 1;
  for (int64_t i = 0; i < old_size; i++) {
    if (index->slots[i].entry == NO_ENTRY) continue;
    uint32_t place = index->slots[i].hash;
    while (slots[place & mask].entry != NO_ENTRY) place++;
    slots[place & mask] = index->slots[i];
  }
  sqlite3_free(index->slots);
  index->slots = slots;
  index->mask = mask;
  // A table that fits in the cache is kept sparse, since a second probe is a mispredicted branch.
  index->room = (int32_t)(size <= SPARSE_SLOTS ? size / 8 : size / 2);
  return true;
}

void hash_index_end(HashIndex *index) {
  sqlite3_free(index->slots);
  *index = (HashIndex){0};
}
