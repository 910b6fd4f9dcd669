// The windows over which a statement calls a function.
#ifndef OUTLIER_TEXT_SQL_WINDOWS_H
#define OUTLIER_TEXT_SQL_WINDOWS_H

#include "text/sql_outline.h"

typedef enum {
  EXCLUDES_NOTHING,   // there is no EXCLUDE clause
  EXCLUDES_NO_OTHERS, // there is one, which removes no row
  EXCLUDES_ROWS       // CURRENT ROW, GROUP or TIES
} FrameExclusion;

// One call of a function. The last three members describe its window, if it has one.
typedef struct {
  bool has_filter;
  bool has_window;
  bool counts_rows;    // the frame is ROWS, and not RANGE or GROUPS, which take in tied rows
  bool ends_following; // the frame ends at n FOLLOWING or UNBOUNDED FOLLOWING
  FrameExclusion exclusion;
} FunctionCall;

// True if a call of the named function starts at this token.
INTERNAL bool outline_call_at(Task *task, const SqlOutline *outline, int at, const char *function,
                              FunctionCall *call);

#endif
