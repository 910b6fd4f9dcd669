// A short form, such as iqr_outlier(), fits a frame and judges the current row in one call. SQLite
// never says which row is current, so a short form judges the newest one. These checks refuse each
// window in which that could be another row.
#ifndef OUTLIER_FUNCTIONS_SHORT_FORM_H
#define OUTLIER_FUNCTIONS_SHORT_FORM_H

#include "functions/aggregate.h"

// The call that works under any window, for messages: judge(fit OVER (...), row).
typedef struct {
  char judge[32];  // such as is_outlier
  char fit[32];    // such as iqr_fit(x)
  const char *row; // such as x
} LongForm;

typedef LongForm LongFormOf(const Function *short_form);

// For the first xStep of a group. Fails the task if the SQL that is running calls this function
// under an EXCLUDE or a FILTER that would get past short_form_sees_current_row().
INTERNAL void check_short_form_sql(sqlite3_context *context, Aggregate *state,
                                   LongFormOf *long_form_of);

// For xValue, which SQLite calls once for each row, or under RANGE and GROUPS once for each run of
// tied rows. Without a FILTER, the newest row is the current one if each xValue follows one xStep.
static inline bool short_form_sees_current_row(Aggregate *state, int64_t rows_stepped) {
  bool follows_one_step = rows_stepped == state->rows_valued + 1;
  state->rows_valued = rows_stepped;
  return follows_one_step;
}

// The error for an xValue that fails that test, or that comes before any xStep.
INTERNAL void result_current_row_unknown(sqlite3_context *context, LongFormOf *long_form_of);

#endif
