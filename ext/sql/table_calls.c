// An IN list asks for each of its results once, and need not keep them; a join may come back to all
// of them for every row. So past a budget results are dropped, but never the same one twice.
#include "sql/table_parts.h"

#include "sql/cell_set.h"

enum { WEIGHT_BUDGET = 2000000, WEIGHT_OF_A_RESULT = 1000 };

typedef struct {
  Task *task;
  const CallCache *cache;
  int plan_number;
  const Arguments *arguments;
} WantedCall;

static uint64_t hash_arguments(Task *task, const Arguments *arguments) {
  uint64_t hash = 0;
  for (int i = 0; i < arguments->count; i++) {
    if (!arguments->values[i]) continue;
    Cell value = cell_of(task, arguments->values[i]);
    hash = cell_hash(hash_mix(hash + (uint64_t)(i * 8 + value.type)), value);
  }
  return hash;
}

// Calls of one plan have the same options set.
static bool call_is_wanted(const Call *call, const WantedCall *wanted) {
  if (call->plan_number != wanted->plan_number) return false;
  for (int i = 0; i < call->arguments.count; i++) {
    sqlite3_value *had = call->arguments.values[i], *asked = wanted->arguments->values[i];
    if (had && !cells_identical(cell_of(wanted->task, had), cell_of(wanted->task, asked)))
      return false;
  }
  return true;
}

static bool entry_is_wanted_call(const void *context, int32_t entry) {
  const WantedCall *wanted = context;
  return call_is_wanted(wanted->cache->calls[entry], wanted);
}

static void drop_result(Call *call) {
  if (!call->result) return;
  call->function->release(call->result);
  sqlite3_free(call->result->text);
  sqlite3_free(call->result);
  call->result = NULL;
  row_chains_end(&call->by_text);
  row_chains_end(&call->by_number);
}

static void drop_results_over_budget(CallCache *cache) {
  if (cache->droppable_weight <= WEIGHT_BUDGET) return;
  for (; cache->first_droppable < cache->count; cache->first_droppable++) {
    Call *call = cache->calls[cache->first_droppable];
    if (!call->is_pinned) drop_result(call);
  }
  cache->droppable_weight = 0;
}

static void compute_call(Task *task, Call *call) {
  check_arguments(task, &call->arguments);
  call->result = task_alloc_zeroed(task, 1, call->function->result_size);
  if (call->result) call->function->compute(task, &call->arguments, call->result);
  if (!task_ok(task)) drop_result(call);
}

static Call *add_call(Task *task, CallCache *cache, const TableFunction *function,
                      const WantedCall *wanted, uint64_t hash) {
  drop_results_over_budget(cache);
  Call **calls =
      task_reserve(task, cache->calls, &cache->capacity, cache->count + 1, sizeof(Call *));
  if (calls) cache->calls = calls;
  Call *call = task_alloc_zeroed(task, 1, sizeof *call);
  if (!call) return NULL;
  *call = (Call){function, wanted->plan_number, hash,
                 .arguments = {function->options, function->option_count, {0}}};
  for (int i = 0; i < function->option_count; i++) {
    sqlite3_value *value = wanted->arguments->values[i];
    if (value) arguments_keep(task, &call->arguments, i, value);
  }
  if (!task_ok(task) ||
      hash_index_add(task, &cache->index, hash, entry_is_wanted_call, wanted) == NO_ENTRY) {
    arguments_free(&call->arguments);
    sqlite3_free(call);
    return NULL;
  }
  cache->calls[cache->count++] = call;
  compute_call(task, call);
  if (call->result) cache->droppable_weight += WEIGHT_OF_A_RESULT + call->result->weight;
  return call;
}

Call *obtain_call(Task *task, CallCache *cache, const TableFunction *function, int plan_number,
                  const Arguments *arguments) {
  WantedCall wanted = {task, cache, plan_number, arguments};
  if (cache->latest && call_is_wanted(cache->latest, &wanted)) return cache->latest;
  uint64_t hash = hash_arguments(task, arguments);
  int32_t entry = hash_index_find(&cache->index, hash, entry_is_wanted_call, &wanted);
  Call *call =
      entry == NO_ENTRY ? add_call(task, cache, function, &wanted, hash) : cache->calls[entry];
  if (task_ok(task) && !call->result) {
    call->is_pinned = true;
    compute_call(task, call);
  }
  cache->latest = task_ok(task) ? call : NULL;
  return cache->latest;
}

void call_cache_end(CallCache *cache) {
  for (int64_t i = 0; i < cache->count; i++) {
    drop_result(cache->calls[i]);
    arguments_free(&cache->calls[i]->arguments);
    sqlite3_free(cache->calls[i]);
  }
  sqlite3_free(cache->calls);
  hash_index_end(&cache->index);
}
