#include "sql/table_parts.h"

#include "sql/cell_set.h"

// Case and spaces are left out, since NOCASE and RTRIM ignore them.
static uint64_t loose_hash(Cell value, bool as_number) {
  if (value.type != SQLITE_TEXT) return cell_hash(0, value);
  if (as_number) {
    ParsedNumber parsed = cell_number(value, MARK_POINT);
    if (parsed.is_integer) return cell_hash(0, integer_cell(parsed.integer));
    if (parsed.status == NUMBER_OK) return cell_hash(0, real_cell(parsed.number));
  }
  uint64_t hash = 0;
  for (int i = 0; i < value.length; i++) {
    if (value.bytes[i] != ' ') hash = hash_add_byte(hash, value.bytes[i] | ('a' - 'A'));
  }
  return hash_mix(hash);
}

LookupKey lookup_key(Cell value) {
  bool as_number = value.type != SQLITE_TEXT;
  return (LookupKey){loose_hash(value, as_number), as_number};
}

static void build_chains(Task *task, RowChains *chains, TableResult *result,
                         const ResultColumn *column, bool as_number) {
  chains->next = task_alloc(task, result->count, sizeof(int32_t));
  if (!chains->next) return;
  // Values are read fastest forwards, but chains run forwards only if they are linked backwards; so
  // `next` first holds each row's entry.
  for (int64_t row = 0; row < result->count && task_tick(task, 16); row++) {
    uint64_t hash = loose_hash(column->get(task, result, row, column->variant), as_number);
    chains->next[row] = hash_index_add(task, &chains->hashes, hash, same_hash_matches, NULL);
  }
  chains->first = task_alloc(task, chains->hashes.count, sizeof(int32_t));
  if (!chains->first) return;
  for (int32_t entry = 0; entry < chains->hashes.count; entry++) chains->first[entry] = NO_ROW;
  for (int64_t row = result->count - 1; row >= 0 && task_tick(task, 4); row--) {
    int32_t entry = chains->next[row];
    chains->next[row] = chains->first[entry];
    chains->first[entry] = (int32_t)row;
  }
}

int32_t find_first_row(Task *task, RowChains *chains, TableResult *result,
                       const ResultColumn *column, LookupKey key) {
  if (!chains->next) build_chains(task, chains, result, column, key.as_number);
  if (!task_ok(task)) return NO_ROW;
  int32_t entry = hash_index_find(&chains->hashes, key.hash, same_hash_matches, NULL);
  return entry == NO_ENTRY ? NO_ROW : chains->first[entry];
}

void row_chains_end(RowChains *chains) {
  hash_index_end(&chains->hashes);
  sqlite3_free(chains->first);
  sqlite3_free(chains->next);
  *chains = (RowChains){0};
}
