// The one hash table. It numbers distinct entries from 0, in the order in which they come. The
// caller keeps the entries, and says whether one of them is the one wanted.
#ifndef OUTLIER_BASE_HASH_INDEX_H
#define OUTLIER_BASE_HASH_INDEX_H

#include "base/hash.h"
#include "base/task.h"

enum { NO_ENTRY = -1 };

typedef struct {
  uint32_t hash;
  int32_t entry; // NO_ENTRY in an empty slot
} HashSlot;

// Open addressing with linear probing. Starts zeroed.
typedef struct {
  HashSlot *slots;
  uint32_t mask;
  int32_t count;
  int32_t room; // the count at which the table grows
} HashIndex;

typedef bool EntryMatches(const void *wanted, int32_t entry);

// For a caller to whom entries are alike if the low 32 bits of their hashes are.
static inline bool same_hash_matches(const void *wanted, int32_t entry) {
  (void)wanted, (void)entry;
  return true;
}

INTERNAL bool hash_index_grow(Task *task, HashIndex *index);
INTERNAL void hash_index_end(HashIndex *index);

// The wanted entry's slot, or the empty one where it belongs. Inline, so that `matches` is too.
static inline HashSlot *hash_index_slot(const HashIndex *index, uint32_t hash,
                                        EntryMatches *matches, const void *wanted) {
  for (uint32_t i = hash;; i++) {
    HashSlot *slot = &index->slots[i & index->mask];
    if (slot->entry == NO_ENTRY) return slot;
    if (slot->hash == hash && matches(wanted, slot->entry)) return slot;
  }
}

// The wanted entry's number, or NO_ENTRY.
static inline int32_t hash_index_find(const HashIndex *index, uint64_t hash, EntryMatches *matches,
                                      const void *wanted) {
  if (index->count == 0) return NO_ENTRY;
  return hash_index_slot(index, (uint32_t)hash, matches, wanted)->entry;
}

// The same, but an absent entry gets the next number, and the caller must then keep it under that.
// NO_ENTRY on failure.
static inline int32_t hash_index_add(Task *task, HashIndex *index, uint64_t hash,
                                     EntryMatches *matches, const void *wanted) {
  if (index->count == index->room && !hash_index_grow(task, index)) return NO_ENTRY;
  HashSlot *slot = hash_index_slot(index, (uint32_t)hash, matches, wanted);
  if (slot->entry == NO_ENTRY) *slot = (HashSlot){(uint32_t)hash, index->count++};
  return slot->entry;
}

#endif
