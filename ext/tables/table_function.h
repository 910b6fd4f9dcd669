// What a table function supplies to the one virtual table module that serves them all.
#ifndef OUTLIER_TABLES_TABLE_FUNCTION_H
#define OUTLIER_TABLES_TABLE_FUNCTION_H

#include "dataset/scan.h"

// The first member of a function's result. If the function has row_id, the scan's keys and groups
// are by row of the result.
typedef struct {
  Scan scan;
  int64_t count;
} TableResult;

// With has_row_id, the module serves the first two columns.
enum { COLUMN_ROW_ID, COLUMN_GRP, FIRST_OWN_COLUMN };

typedef struct {
  const char *name;
  const char *columns; // as CREATE TABLE lists them
  int column_count;
  bool has_row_id;
  uint32_t options; // OPTION_BITs, besides the source, key_column and group_by
  size_t result_size;

  // The result starts zeroed. It is released, and then its scan is ended, even after a failure.
  void (*compute)(Task *task, const Options *options, TableResult *result);
  void (*column)(sqlite3_context *context, Task *task, TableResult *result, int64_t row,
                 int column);
  void (*release)(TableResult *result);
} TableFunction;

INTERNAL void define_table_function(Registry *registry, const TableFunction *function);

// The grp column: NULL, the group's value, or a JSON array of its values.
INTERNAL void result_group(sqlite3_context *context, Task *task, const Scan *scan, int32_t group);

#endif
