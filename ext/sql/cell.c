#include "sql/cell.h"

#include "base/hash.h"
#include "base/utf8.h"
#include "text/characters.h"
#include "text/decimal.h"
#include "text/missing.h"
#include "text/times.h"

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

bool cell_is_missing(Cell cell) {
  if (cell.type != SQLITE_TEXT) return cell.type == SQLITE_NULL;
  const char *text = cell.bytes, *end = text + cell.length;
  trim_blanks(&text, &end);
  return (text == end || !is_digit(*text)) && spells_missing(text, end);
}

bool is_same_number(const ParsedNumber *parsed, Cell number) {
  number = cell_as_whole(number);
  if (number.type == SQLITE_FLOAT) return parsed->number == number.real;
  if (number.type != SQLITE_INTEGER) return false;
  return parsed->is_integer ? parsed->integer == number.integer
                            : parsed->number == (double)number.integer;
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

// No advice may turn other cells into NULL, as try_number() would all of a column with a unit.
void fail_unreadable(Task *task, Cell cell, NumberStatus status, const char *place) {
  CellText shown = cell_text(cell);
  ParsedNumber parsed;
  cell_quantity(cell, MARK_ANY, &parsed);
  if (status == NUMBER_AMBIGUOUS) {
    task_fail(task,
              "%s%s has two readings; use to_number(x, ',') if the comma is a decimal mark, or "
              "to_number(x, '.') if it groups thousands",
              shown.text, place);
  } else if (parsed.unit.kind == UNIT_WORD) {
    task_fail(task,
              "%s%s is not a number; if its column shares the unit, use a table function such as "
              "outlier_summary(), or make numbers of it with outlier_copy()",
              shown.text, place);
  } else if (cell.type == SQLITE_TEXT && is_a_time(parse_time(cell.bytes, cell.length))) {
    task_fail(task, "%s%s is not a number; for a time as one, use julianday(to_time(x))",
              shown.text, place);
  } else {
    task_fail(task, "%s%s is not a number; correct it, or use nullif() to treat it as missing",
              shown.text, place);
  }
}

static void note_unit(Task *task, Cell cell, const Unit *unit, SeenNotation *seen) {
  uint32_t hash = (uint32_t)hash_bytes(0, unit, sizeof *unit) | 1;
  if (seen->unit && seen->unit != hash) {
    task_fail(task, "%s is among numbers in another unit; convert them to one, or group by it",
              cell_text(cell).text);
  }
  seen->unit = hash;
  seen->has_percent |= unit->kind == UNIT_PERCENT;
  seen->has_amount |= unit->kind == UNIT_CURRENCY;
}

static void refuse_mixed_notation(Task *task, Cell cell, const SeenNotation *seen) {
  if (seen->marks == MARK_BOTH) {
    task_fail(task,
              "%s is among both decimal commas and decimal points; say which is the decimal mark "
              "with to_number(x, ',') or to_number(x, '.')",
              cell_text(cell).text);
  }
  if (seen->has_percent && seen->has_bare_number) {
    task_fail(
        task,
        "%s is among both percentages and bare numbers; if they are on one scale, use to_number(x)",
        cell_text(cell).text);
  }
  if (seen->has_amount && seen->has_dash) {
    task_fail(task, "a dash among amounts may mean zero or missing; use CASE x WHEN '-' THEN 0 "
                    "ELSE x END for the first, or to_number(x) for the second");
  }
}

double read_any_cell(Task *task, Cell cell, SeenNotation *seen) {
  ParsedNumber parsed;
  cell_quantity(cell, MARK_ANY, &parsed);
  if (parsed.unit.kind == UNIT_WORD) parsed.status = NUMBER_UNREADABLE;
  if (parsed.status > NUMBER_MISSING) fail_unreadable(task, cell, parsed.status, "");
  if (parsed.unit.kind) note_unit(task, cell, &parsed.unit, seen);
  seen->marks |= parsed.mark;
  seen->has_bare_number |= parsed.status == NUMBER_OK && !parsed.unit.kind;
  seen->has_amount |= parsed.in_parentheses;
  seen->has_dash |= parsed.is_dash;
  refuse_mixed_notation(task, cell, seen);
  return parsed.number;
}

const char *read_text(Task *task, sqlite3_value *value) {
  if (sqlite3_value_type(value) == SQLITE_NULL) return NULL;
  return task_require(task, (void *)sqlite3_value_text(value));
}
