// Fits as SQL values. Each kind has a file here that encodes, decodes and describes it.
//
// A read_...() call gives false or NULL for SQL's NULL, and also, with a failure, for anything but
// a whole fit of its kind. A describe_...() call adds the members of fit_json() to an open object;
// it gives false if the fit is not a whole one of its kind.
#ifndef OUTLIER_STORE_FIT_BYTES_H
#define OUTLIER_STORE_FIT_BYTES_H

#include "stats/regression/ols.h"
#include "stats/rules/fit.h"
#include "store/fit_header.h"

// A rule's fit: rule_fit.c.

INTERNAL void result_fit(sqlite3_context *context, Task *task, const Rule *rule, const Fit *fit);

// Fills `fit` and returns its rule. `place` names the argument or option in the message.
INTERNAL const Rule *read_rule_fit(Task *task, sqlite3_value *value, const char *place, Fit *fit);

INTERNAL bool describe_rule_fit(Task *task, StoredFit stored, sqlite3_str *json);

// A regression: ols_fit.c.

// A model whose numbers are in `small` if they fit there, and else in the arena. It must not be
// moved.
typedef struct {
  OlsModel model;
  double small[128];
} DecodedOls;

INTERNAL void result_model(sqlite3_context *context, Task *task, const OlsModel *model);
INTERNAL bool read_ols_fit(Task *task, sqlite3_value *value, DecodedOls *out);
INTERNAL bool describe_ols_fit(Task *task, StoredFit stored, sqlite3_str *json);

#endif
