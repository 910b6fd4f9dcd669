// The models that a scalar function was last given, decoded. sqlite3_get_auxdata() cannot serve: it
// keeps nothing for a fit that comes from a subquery or a column, nor from one firing of a trigger
// to the next. A model is found again only by all of its bytes, so the cache is never stale.
#ifndef OUTLIER_STORE_MODEL_CACHE_H
#define OUTLIER_STORE_MODEL_CACHE_H

#include "store/model_fit.h"

// Enough for a join in which each row brings the model of its group.
enum { CACHED_MODELS = 32 };

typedef struct CachedModel CachedModel;

// Starts zeroed.
typedef struct {
  CachedModel *entries[CACHED_MODELS]; // the one used last comes first; NULL after the last
} ModelCache;

INTERNAL void model_cache_end(ModelCache *cache);

// The model of a function's first argument, which has the header of one. It lasts until the next
// call. NULL on failure.
INTERNAL const Model *model_cache_get(Task *task, ModelCache *cache, sqlite3_value *value);

#endif
