#include "sql/cell.h"

#include "base/utf8.h"
#include "text/decimal.h"

int cell_compare(Cell a, Cell b) {
  static const int classes[] = {[SQLITE_NULL] = 0,
                                [SQLITE_INTEGER] = 1,
                                [SQLITE_FLOAT] = 1,
                                [SQLITE_TEXT] = 2,
                                [SQLITE_BLOB] = 3};
  if (classes[a.type] != classes[b.type] || a.type == SQLITE_NULL) {
    return classes[a.type] - classes[b.type];
  }
  if (cell_has_bytes(a)) {
    int order = memcmp(a.bytes, b.bytes, (size_t)min_int(a.length, b.length));
    return order ? order : a.length - b.length;
  }
  if (a.type == SQLITE_INTEGER && b.type == SQLITE_INTEGER) {
    return (a.integer > b.integer) - (a.integer < b.integer);
  }
  double x = cell_number(a, MARK_ANY).number, y = cell_number(b, MARK_ANY).number;
  return (x > y) - (x < y);
}

ParsedNumber cell_number(Cell cell, int mark) {
  switch (cell.type) {
  case SQLITE_TEXT:
    return parse_number(cell.bytes, cell.length, mark);
  case SQLITE_INTEGER:
    return (ParsedNumber){
        .is_integer = true, .integer = cell.integer, .number = (double)cell.integer};
  case SQLITE_FLOAT:
    return (ParsedNumber){.number = cell.real};
  default:
    return (ParsedNumber){.status = cell.type == SQLITE_NULL ? NUMBER_MISSING : NUMBER_UNREADABLE,
                          .number = NAN};
  }
}

static void show_text(Cell cell, CellText *shown) {
  char *out = shown->text;
  const char *next = cell.bytes, *end = next + cell.length;
  *out++ = '\'';
  while (next < end && out - shown->text <= 60) {
    out = strchr(
        sqlite3_snprintf(sizeof(Printable), out, "%s", utf8_next_printable(&next, end).text), 0);
  }
  sqlite3_snprintf(8, out, next < end ? "...'" : "'");
}

CellText cell_text(Cell cell) {
  CellText shown = {"NULL"};
  int size = sizeof shown.text;
  if (cell.type == SQLITE_TEXT) {
    show_text(cell, &shown);
  } else if (cell.type == SQLITE_INTEGER) {
    sqlite3_snprintf(size, shown.text, "%lld", (long long)cell.integer);
  } else if (cell.type == SQLITE_FLOAT) {
    sqlite3_snprintf(size, shown.text, "%s", decimal_text(cell.real).text);
  } else if (cell.type == SQLITE_BLOB) {
    char hex[33] = "";
    for (ptrdiff_t i = 0; i < min_int(cell.length, 16); i++) {
      sqlite3_snprintf(3, hex + 2 * i, "%02X", (unsigned char)cell.bytes[i]);
    }
    sqlite3_snprintf(size, shown.text, "x'%s%s'", hex, cell.length > 16 ? "..." : "");
  }
  return shown;
}

void fail_unreadable(Task *task, Cell cell, NumberStatus what, const char *place) {
  if (what == NUMBER_AMBIGUOUS) {
    task_fail(task,
              "%s%s has two readings; use to_number(x, ',') if the comma is a decimal mark, or "
              "to_number(x, '.') if it groups thousands",
              cell_text(cell).text, place);
  } else {
    task_fail(task, "%s%s is not a number; correct it, or use try_number(x) to treat it as missing",
              cell_text(cell).text, place);
  }
}

void fail_mixed_marks(Task *task, Cell cell, const char *place) {
  task_fail(task,
            "%s%s is among both decimal commas and decimal points; say which is the decimal mark "
            "with to_number(x, ',') or to_number(x, '.')",
            cell_text(cell).text, place);
}

double read_other_cell(Task *task, Cell cell, unsigned char *marks) {
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  *marks |= parsed.mark;
  if (parsed.status > NUMBER_MISSING) fail_unreadable(task, cell, parsed.status, "");
  if (*marks == MARK_BOTH) fail_mixed_marks(task, cell, "");
  return parsed.number;
}

const char *read_text(Task *task, sqlite3_value *value) {
  if (sqlite3_value_type(value) == SQLITE_NULL) return NULL;
  return task_require(task, (void *)sqlite3_value_text(value));
}
