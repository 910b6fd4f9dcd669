// Options that are set by IN. SQLite would run through such a list itself, but pass over a NULL in
// it without a word; so from 3.38 on, where it can, it is asked for the whole list instead.
#ifndef OUTLIER_SQL_IN_LISTS_H
#define OUTLIER_SQL_IN_LISTS_H

#include "sql/options.h"

// For xBestIndex. Both are false on an older SQLite.
INTERNAL bool is_in_list(sqlite3_index_info *info, int constraint);
INTERNAL bool take_whole_list(sqlite3_index_info *info, int constraint);

// SQLite does not say that a constraint is part of `(a, b) IN (...)`, and checks each part without
// its affinity, so that text fails to match a number. Fails if running SQL has `column` in one.
INTERNAL void refuse_row_value_in(Task *task, const char *column);

typedef struct {
  sqlite3_value **values; // owned
  int64_t count, capacity, position;
} ValueList;

// The values that each option takes in turn. Starts zeroed.
typedef struct {
  ValueList lists[MAX_OPTIONS];
  int count;     // of the options
  bool is_empty; // some list is, so there is no combination
} Combinations;

// Gives an option its one value, or all those of a list that was taken whole.
INTERNAL void combinations_add_value(Task *task, Combinations *all, int option,
                                     sqlite3_value *value);
INTERNAL void combinations_add_list(Task *task, Combinations *all, int option, const char *name,
                                    sqlite3_value *list);

// Moves on to the next combination; false after the last.
INTERNAL bool combinations_advance(Combinations *all);
INTERNAL void combinations_fill(const Combinations *all, Arguments *arguments);

// Leaves it as it started.
INTERNAL void combinations_end(Combinations *all);

#endif
