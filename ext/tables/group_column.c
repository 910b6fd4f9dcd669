// The grp column.
#include "tables/table_function.h"

#include "sql/result.h"
#include "text/json.h"

static void json_cell(sqlite3_str *json, Cell cell) {
  if (cell.type == SQLITE_TEXT) {
    json_string(json, cell.bytes, cell.length);
  } else if (cell.type == SQLITE_BLOB) {
    json_hex(json, cell.bytes, cell.length);
  } else if (cell.type == SQLITE_INTEGER) {
    json_integer(json, cell.integer);
  } else {
    json_real(json, cell.type == SQLITE_FLOAT ? cell.real : NAN);
  }
}

void result_group(sqlite3_context *context, Task *task, const Scan *scan, int32_t group) {
  int width = scan->group_by.count;
  if (width == 1) result_cell(context, *cell_set_tuple(&scan->group_values, group));
  if (width <= 1) return;
  sqlite3_str *json = sqlite3_str_new(task_db(task));
  json_open(json, '[');
  for (int i = 0; i < width; i++) json_cell(json, cell_set_tuple(&scan->group_values, group)[i]);
  json_close(json, ']');
  result_json(context, task, json);
}
