// What a table function declares and supplies. One virtual table module serves them all: it makes
// the schema, passes the options in, computes each call once, and looks rows up for joins.
#ifndef OUTLIER_SQL_TABLE_FUNCTION_H
#define OUTLIER_SQL_TABLE_FUNCTION_H

#include "sql/options.h"
#include "sql/registry.h"

// The first member of a function's result.
typedef struct {
  int64_t count;  // of its rows
  int64_t weight; // about how many numbers it holds in memory
  char *text;     // the last that a column made; see table_text()
  bool text_is_json;
} TableResult;

// The value of a column in one row. Its bytes need last only until the next call.
typedef Cell ColumnGetter(Task *task, TableResult *result, int64_t row, int variant);

typedef struct {
  const char *name;
  ColumnGetter *get;
  int variant;      // tells apart the columns that share a getter
  bool is_join_key; // an equality on it is served by a hash lookup; the first such is preferred
} ResultColumn;

typedef struct {
  const char *name;
  const ResultColumn *columns;
  int column_count;
  const Option *options; // the positional arguments come first
  int option_count;
  size_t result_size;

  // The arguments have been checked, and last as long as the result. That starts zeroed, and is
  // released even after a failure.
  void (*compute)(Task *task, const Arguments *arguments, TableResult *result);
  void (*release)(TableResult *result);
} TableFunction;

INTERNAL void define_table_function(Registry *registry, const TableFunction *function);

// For a getter that makes text: the result takes it over. NULL, as after a failure, gives SQL's.
static inline Cell table_text(TableResult *result, char *text) {
  sqlite3_free(result->text);
  result->text = text;
  result->text_is_json = false;
  return text_or_null(text);
}

static inline Cell table_json(TableResult *result, char *json) {
  Cell cell = table_text(result, json);
  result->text_is_json = true;
  return cell;
}

#endif
