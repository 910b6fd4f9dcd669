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
  sqlite3_free(call->chain_heads);
  sqlite3_free(call);
}

static bool same_options(Task *task, const Options *a, const Options *b) {
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!a->given[i] != !b->given[i]) return false;
    if (a->given[i] && !cells_identical(option_cell(task, a, i), option_cell(task, b, i)))
      return false;
  }
  return true;
}

Call *call_obtain(Task *task, Call **list, const TableFunction *function, int mention,
                  const Options *options) {
  Call *call = *list; // a join asks for the newest again and again
  if (call && call->mention == mention && same_options(task, &call->options, options)) return call;
  uint64_t hash = hash_options(task, options);
  for (; call; call = call->next) {
    bool alike = call->mention == mention && call->hash == hash;
    if (alike && same_options(task, &call->options, options)) return call;
  }
  if (!(call = task_alloc(task, 1, sizeof *call))) return NULL;
  *call = (Call){*list, function, mention, .hash = hash};
  for (int i = 0; i < OPTION_COUNT; i++) {
    if (!options->given[i]) continue;
    call->options.given[i] = task_require(task, sqlite3_value_dup(options->given[i]));
  }
  call->result = task_alloc_zeroed(task, 1, function->result_size);
  if (call->result) function->compute(task, options, call->result);
  if (task_ok(task)) return *list = call;
  call_free(call);
  return NULL;
}

void call_list_free(Call *list) {
  while (list) {
    Call *next = list->next;
    call_free(list);
    list = next;
  }
}

// Alike for a number and text that spells it, and for text that differs in case or trailing spaces.
static uint64_t loose_hash(Cell key) {
  if (key.type != SQLITE_TEXT) return cell_hash(0, key);
  Spelling spelling = cell_spelling(key, MARK_POINT);
  if (spelling.is_integer) return cell_hash(0, integer_cell(spelling.integer));
  if (spelling.what == SPELLS_NUMBER) return cell_hash(0, real_cell(spelling.number));
  uint64_t hash = 0;
  for (int i = 0; i < key.length; i++) {
    if (key.bytes[i] != ' ') hash = hash * 1099511628211U + (uint64_t)(key.bytes[i] | 32);
  }
  return hash_mix(hash);
}

static bool build_chains(Task *task, Call *call) {
  int64_t count = call->result->count, size = 1;
  while (size < count) size *= 2;
  if (!(call->chain_heads = task_alloc_zeroed(task, size + count, sizeof(int32_t)))) return false;
  call->chain_links = call->chain_heads + size;
  call->chain_mask = (uint32_t)size - 1;
  // Keys are read fastest forwards, and chains run forwards if they are linked backwards.
  for (int64_t row = 0; row < count && task_tick(task, 8); row++) {
    call->chain_links[row] =
        (int32_t)(loose_hash(scan_key(&call->result->scan, row)) & call->chain_mask);
  }
  for (int64_t row = count - 1; row >= 0 && task_tick(task, 8); row--) {
    int32_t *head = &call->chain_heads[call->chain_links[row]];
    call->chain_links[row] = *head;
    *head = (int32_t)row + 1;
  }
  return task_ok(task);
}

static int64_t chained_row(const Call *call, int32_t entry) {
  return entry ? entry - 1 : call->result->count;
}

int64_t call_first_with_key(Task *task, Call *call, sqlite3_value *key) {
  if (!call->chain_heads && !build_chains(task, call)) return call->result->count;
  return chained_row(call, call->chain_heads[loose_hash(cell_of(task, key)) & call->chain_mask]);
}

int64_t call_next_with_key(const Call *call, int64_t row) {
  return chained_row(call, call->chain_links[row]);
}
