#include "tables/call.h"

static Cell option_cell(Task *task, const Options *options, int option) {
  return options->given[option] ? cell_of(task, options->given[option]) : NULL_CELL;
}

static uint64_t hash_options(Task *task, const Options *options) {
  uint64_t hash = 0;
  for (int i = 0; i < OPTION_COUNT; i++) {
    hash = options->given[i] ? cell_hash(hash + (uint64_t)i, option_cell(task, options, i)) : hash;
  }
  return hash;
}

static void call_free(Call *call) {
  if (call->result) {
    call->function->release(call->result);
    scan_end(&call->result->scan);
  }
  for (int i = 0; i < OPTION_COUNT; i++) sqlite3_value_free(call->options.given[i]);
  sqlite3_free(call->result);
  sqlite3_free(call->by_text.heads);
  sqlite3_free(call->by_number.heads);
  sqlite3_free(call);
}

static bool same_options(Task *task, const Options *a, const Options *b) {
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!a->given[i] != !b->given[i]) return false;
    if (a->given[i] && !cells_identical(option_cell(task, a, i), option_cell(task, b, i))) {
      return false;
    }
  }
  return true;
}

static Call *call_compute(Task *task, Call model, const Options *options) {
  Call *call = task_alloc(task, 1, sizeof *call);
  if (!call) return NULL;
  *call = model;
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!options->given[i]) continue;
    call->options.given[i] = task_require(task, sqlite3_value_dup(options->given[i]));
  }
  call->result = task_alloc_zeroed(task, 1, call->function->result_size);
  if (call->result) call->function->compute(task, options, call->result);
  if (task_ok(task)) return call;
  call_free(call);
  return NULL;
}

Call *call_obtain(Task *task, CallCache *cache, const TableFunction *function, int mention,
                  const Options *options) {
  Call *call = cache->latest; // a join asks for the same again and again
  if (call && call->mention == mention && same_options(task, &call->options, options)) return call;
  Call **calls =
      task_reserve(task, cache->calls, &cache->capacity, cache->count + 1, sizeof(Call *));
  if (!calls) return NULL;
  cache->calls = calls;
  uint64_t hash = hash_options(task, options);
  cache->index.width = 2;
  int32_t place = cell_set_add(task, &cache->index,
                               (Cell[]){integer_cell(mention), integer_cell((int64_t)hash)});
  if (place < 0) return NULL;
  if (place == cache->count) calls[cache->count++] = NULL;
  for (call = calls[place]; call && !same_options(task, &call->options, options);) {
    call = call->next;
  }
  if (!call &&
      (call = call_compute(task, (Call){calls[place], function, mention, .hash = hash}, options))) {
    calls[place] = call;
  }
  return cache->latest = call;
}

void call_cache_end(CallCache *cache) {
  for (int64_t i = 0; i < cache->count; i++) {
    for (Call *call = cache->calls[i], *next; call; call = next) {
      next = call->next;
      call_free(call);
    }
  }
  sqlite3_free(cache->calls);
  cell_set_end(&cache->index);
}

// Text is compared with text under a collation that may ignore case or spaces. A number may be
// compared with the number that text spells.
static uint64_t loose_hash(Cell key, bool as_number) {
  if (key.type != SQLITE_TEXT) return cell_hash(0, key);
  ParsedNumber parsed = cell_number(as_number ? key : NULL_CELL, MARK_POINT);
  if (parsed.is_integer) return cell_hash(0, integer_cell(parsed.integer));
  if (parsed.status == NUMBER_OK) return cell_hash(0, real_cell(parsed.number));
  uint64_t hash = 0;
  for (int i = 0; i < key.length; i++) {
    if (key.bytes[i] != ' ') hash = hash * 1099511628211U + (uint64_t)(key.bytes[i] | 32);
  }
  return hash_mix(hash);
}

static bool build_chains(Task *task, TableResult *result, KeyChains *chains, bool as_number) {
  int64_t count = result->count, size = 1;
  while (size < count) size *= 2;
  if (!(chains->heads = task_alloc_zeroed(task, size + count, sizeof(int32_t)))) return false;
  chains->links = chains->heads + size;
  chains->mask = (uint32_t)size - 1;
  // Keys are read fastest forwards, and chains run forwards if they are linked backwards.
  for (int64_t row = 0; row < count && task_tick(task, 8); row++) {
    chains->links[row] =
        (int32_t)(loose_hash(scan_key(&result->scan, row), as_number) & chains->mask);
  }
  for (int64_t row = count - 1; row >= 0 && task_tick(task, 8); row--) {
    int32_t *head = &chains->heads[chains->links[row]];
    chains->links[row] = *head;
    *head = (int32_t)row + 1;
  }
  return task_ok(task);
}

int64_t call_first_with_key(Task *task, Call *call, sqlite3_value *key, const int32_t **links) {
  Cell cell = cell_of(task, key);
  bool as_number = cell.type != SQLITE_TEXT;
  KeyChains *chains = as_number ? &call->by_number : &call->by_text;
  if (!chains->heads && !build_chains(task, call->result, chains, as_number)) return -1;
  *links = chains->links;
  return chains->heads[loose_hash(cell, as_number) & chains->mask] - 1;
}
