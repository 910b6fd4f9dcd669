#include "sql/cell_tuple.h"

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

char *tuple_as_json(Task *task, const Cell *cells, int count) {
  sqlite3_str *json = sqlite3_str_new(NULL);
  json_open(json, '[');
  for (int i = 0; i < count; i++) json_cell(json, cells[i]);
  json_close(json, ']');
  return task_finish_text(task, json);
}

CellText tuple_text(const Cell *cells, int count) {
  if (count == 1) return cell_text(cells[0]);
  CellText shown = {"("};
  for (int i = 0; i < count; i++) {
    CellText next = cell_text(cells[i]);
    size_t used = strlen(shown.text);
    bool fits = used + strlen(next.text) + sizeof ", ...)" <= sizeof shown.text;
    sqlite3_snprintf((int)(sizeof shown.text - used), shown.text + used, "%s%s",
                     fits ? next.text : "...", fits && i + 1 < count ? ", " : ")");
    if (!fits) break;
  }
  return shown;
}
