#include "stats/regression/design.h"

#include "base/hash_index.h"

_Static_assert(MAX_PLACES <= UINT8_MAX, "a place fits in a byte");

typedef struct {
  const Strata *strata;
  uint8_t places[MAX_MODEL_COLUMNS];
} WantedStratum;

static bool stratum_matches(const void *wanted_stratum, int32_t stratum) {
  const WantedStratum *wanted = wanted_stratum;
  const uint8_t *places = stratum_places(wanted->strata, stratum);
  for (int i = 0; i < wanted->strata->category_count; i++) {
    if (places[i] != wanted->places[i]) return false;
  }
  return true;
}

static void append_stratum(Task *task, Strata *strata, const WantedStratum *wanted) {
  int64_t needed = (strata->count + 1) * (int64_t)strata->category_count;
  uint8_t *places = task_reserve(task, strata->places, &strata->place_capacity, needed, 1);
  if (!places) return;
  strata->places = places;
  memcpy(stratum_places(strata, strata->count), wanted->places, (size_t)strata->category_count);
  strata->count++;
}

bool strata_find(Strata *strata, const RegressionData *data, GroupRows rows) {
  Task *task = data->task;
  int categories[MAX_MODEL_COLUMNS];
  int category_count = 0;
  for (int i = 0; i < data->variables->predictor_count; i++) {
    if (data->variables->predictors[i].levels) categories[category_count++] = i;
  }
  strata->category_count = category_count;
  strata->count = 0;
  if (category_count == 0) return task_ok(task);

  int32_t *stratum_of =
      task_reserve(task, strata->stratum_of, &strata->row_capacity, rows.count, sizeof(int32_t));
  if (!stratum_of) return false;
  strata->stratum_of = stratum_of;
  HashIndex index = {0};
  WantedStratum wanted = {.strata = strata};
  for (int32_t i = 0; i < rows.count && task_tick(task, data->terms.width); i++) {
    uint64_t hash = 0;
    for (int k = 0; k < category_count; k++) {
      int place = indicator_place(data->variables, data->terms, categories[k], group_row(rows, i));
      wanted.places[k] = (uint8_t)place;
      hash = hash_mix(hash + (uint64_t)place);
    }
    stratum_of[i] = hash_index_add(task, &index, hash, stratum_matches, &wanted);
    if (stratum_of[i] == strata->count) append_stratum(task, strata, &wanted);
  }
  hash_index_end(&index);
  return task_ok(task);
}

void strata_end(Strata *strata) {
  sqlite3_free(strata->stratum_of);
  sqlite3_free(strata->places);
}
