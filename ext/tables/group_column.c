// The grp column.
#include "tables/table_function.h"

#include "base/decimal.h"
#include "base/utf8.h"
#include "values/result.h"

// JSON has no BLOB, so one becomes a string of hexadecimal digits.
static void append_json_cell(sqlite3_str *json, Cell cell) {
  if (cell.type == SQLITE_TEXT) {
    utf8_append_json(json, cell.bytes, cell.length);
  } else if (cell.type == SQLITE_BLOB) {
    sqlite3_str_appendall(json, "\"");
    for (int i = 0; i < cell.length; i++) {
      sqlite3_str_appendf(json, "%02X", (unsigned char)cell.bytes[i]);
    }
    sqlite3_str_appendall(json, "\"");
  } else if (cell.type == SQLITE_INTEGER) {
    sqlite3_str_appendf(json, "%lld", (long long)cell.integer);
  } else {
    DecimalText number = decimal_text(cell.type == SQLITE_FLOAT ? cell.real : NAN);
    sqlite3_str_appendf(json, strpbrk(number.text, ".en") ? "%s" : "%s.0", number.text);
  }
}

void result_group(sqlite3_context *context, Task *task, const Scan *scan, int32_t group) {
  int width = scan->group_by.count;
  if (width == 1) result_cell(context, *cell_set_tuple(&scan->group_values, group));
  if (width <= 1) return;
  sqlite3_str *json = sqlite3_str_new(task->db);
  for (int i = 0; i < width; i++) {
    sqlite3_str_appendall(json, i ? "," : "[");
    append_json_cell(json, cell_set_tuple(&scan->group_values, group)[i]);
  }
  sqlite3_str_appendall(json, "]");
  result_string(context, task, json);
}
