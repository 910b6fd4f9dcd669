#include "store/model_fit.h"

struct CachedModel {
  ModelFit fit;
  size_t length;
  unsigned char bytes[];
};

static void free_cached_model(CachedModel *entry) {
  if (entry) model_end(&entry->fit.model);
  sqlite3_free(entry);
}

void model_cache_end(ModelCache *cache) {
  for (int i = 0; i < CACHED_MODELS; i++) free_cached_model(cache->entries[i]);
}

static CachedModel *new_cached_model(Task *task, sqlite3_value *value, const void *bytes,
                                     size_t length) {
  CachedModel *entry = task_alloc(task, (int64_t)(sizeof *entry + length), 1);
  if (!entry) return NULL;
  memset(&entry->fit, 0, sizeof entry->fit);
  if (!read_model_fit(task, value, FIRST_ARGUMENT, &entry->fit)) {
    free_cached_model(entry);
    return NULL;
  }
  entry->length = length;
  memcpy(entry->bytes, bytes, length);
  return entry;
}

// The place of the entry with these bytes, or -1.
static int find_cached_model(const ModelCache *cache, const void *bytes, size_t length) {
  for (int place = 0; place < CACHED_MODELS && cache->entries[place]; place++) {
    const CachedModel *entry = cache->entries[place];
    if (entry->length == length && memcmp(entry->bytes, bytes, length) == 0) return place;
  }
  return -1;
}

const Model *model_cache_get(Task *task, ModelCache *cache, sqlite3_value *value) {
  assert(open_fit(value).kind == FIT_OF_METHOD);
  const void *bytes = sqlite3_value_blob(value);
  size_t length = (size_t)sqlite3_value_bytes(value);
  int place = find_cached_model(cache, bytes, length);
  if (place < 0) {
    CachedModel *decoded = new_cached_model(task, value, bytes, length);
    if (!decoded) return NULL;
    place = CACHED_MODELS - 1;
    free_cached_model(cache->entries[place]);
    cache->entries[place] = decoded;
  }
  CachedModel *entry = cache->entries[place];
  for (; place > 0; place--) cache->entries[place] = cache->entries[place - 1];
  cache->entries[0] = entry;
  return &entry->fit.model;
}
