// The start of a rule's stored fit, which is all that a verdict needs. It is read for every row, so
// the reader is inline.
#ifndef OUTLIER_STORE_RULE_FENCES_H
#define OUTLIER_STORE_RULE_FENCES_H

#include "stats/rules/rule.h"
#include "store/fit_header.h"

enum { RULE_FIT_BYTES = 17 * DOUBLE_BYTES };

#define RULE_FIT_MAKERS "a rule, such as iqr_fit(x)"

// NULL unless the fit is a rule's, and whole.
static inline const Rule *stored_rule(StoredFit stored) {
  if (stored.kind != FIT_OF_RULE || stored.body.left != RULE_FIT_BYTES) return NULL;
  return rule_by_number(stored.detail);
}

static inline void take_fences(ByteReader *body, Fences *fences) {
  fences->low = take_double(body);
  fences->high = take_double(body);
  fences->anchor_low = take_double(body);
  fences->anchor_high = take_double(body);
  fences->spread = take_double(body);
}

// Reads a function's first argument. False for NULL, and with a failure for anything but a rule's
// fit.
static inline bool read_rule_fences(Task *task, sqlite3_value *value, Fences *fences) {
  StoredFit stored = open_fit(value);
  if (!stored_rule(stored)) {
    refuse_fit(task, value, FIRST_ARGUMENT, RULE_FIT_MAKERS);
    return false;
  }
  take_fences(&stored.body, fences);
  return true;
}

#endif
