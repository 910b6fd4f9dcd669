// The stored form of a model of rows. The header's detail is its number of columns.
#ifndef OUTLIER_STORE_MODEL_FIT_H
#define OUTLIER_STORE_MODEL_FIT_H

#include "stats/models/inlier_summary.h"
#include "stats/models/model.h"
#include "store/fit_header.h"

#define MODEL_FIT_MAKERS "a method, such as knn_fit(x1, x2)"

// Starts zeroed, and its model is ended whether or not it was made.
typedef struct {
  Model model;
  int64_t missing; // the incomplete rows, which were left out
  InlierSummary inliers;
} ModelFit;

INTERNAL void result_model_fit(sqlite3_context *context, Task *task, const ModelFit *fit);

// False for SQL's NULL, and with a failure for anything but a whole model. `place` names the
// argument or option in the message.
INTERNAL bool read_model_fit(Task *task, sqlite3_value *value, const char *place, ModelFit *fit);

// Adds the members of fit_json() to an open object. False if the fit is not a whole model.
INTERNAL bool describe_model_fit(Task *task, StoredFit stored, sqlite3_str *json);

// The models that a scalar function was last given, decoded. sqlite3_get_auxdata() cannot serve: it
// keeps nothing for a fit that comes from a subquery or a column, nor from one firing of a trigger
// to the next. A model is found again only by all of its bytes, so the cache is never stale.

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
