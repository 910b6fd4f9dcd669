// The one reader of cells: any SQL value to a double, with NaN for missing.
#ifndef OUTLIER_SQL_CELL_H
#define OUTLIER_SQL_CELL_H

#include "sql/connection.h"
#include "text/number.h"

// An SQL value with its bytes borrowed; text is UTF-8.
typedef struct {
  int type;
  int length;
  union {
    int64_t integer;
    double real;
    const char *bytes;
  };
} Cell;

#define NULL_CELL ((Cell){.type = SQLITE_NULL})

static inline Cell integer_cell(int64_t x) { return (Cell){SQLITE_INTEGER, .integer = x}; }
static inline Cell real_cell(double x) { return (Cell){SQLITE_FLOAT, .real = x}; }
static inline Cell text_cell(const char *text) {
  return (Cell){SQLITE_TEXT, (int)strlen(text), .bytes = text};
}
static inline Cell real_or_null(double x) { return isnan(x) ? NULL_CELL : real_cell(x); }
static inline Cell text_or_null(const char *text) {
  return text && *text ? text_cell(text) : NULL_CELL;
}
static inline bool cell_has_bytes(Cell cell) {
  return cell.type == SQLITE_TEXT || cell.type == SQLITE_BLOB;
}

// A REAL that equals an INTEGER becomes it, so that equal numbers look alike.
static inline Cell cell_as_whole(Cell cell) {
  bool whole = cell.type == SQLITE_FLOAT && cell.real >= -0x1p63 && cell.real < 0x1p63 &&
               (double)(int64_t)cell.real == cell.real;
  return whole ? integer_cell((int64_t)cell.real) : cell;
}

// The same type and the same value or bytes.
static inline bool cells_identical(Cell a, Cell b) {
  if (a.type != b.type) return false;
  if (cell_has_bytes(a)) return a.length == b.length && !memcmp(a.bytes, b.bytes, (size_t)a.length);
  return a.type == SQLITE_FLOAT ? a.real == b.real
                                : a.type == SQLITE_NULL || a.integer == b.integer;
}

// As ORDER BY sorts under the BINARY collation: negative if a comes first.
INTERNAL int cell_compare(Cell a, Cell b);

// Gives NULL when SQLite runs out of memory.
static inline Cell cell_of(Task *task, sqlite3_value *value) {
  Cell cell = {.type = sqlite3_value_type(value)};
  if (cell.type == SQLITE_FLOAT) {
    cell.real = sqlite3_value_double(value);
  } else if (cell.type == SQLITE_INTEGER) {
    cell.integer = sqlite3_value_int64(value);
  } else if (cell.type != SQLITE_NULL) {
    bool text = cell.type == SQLITE_TEXT;
    int blob_length = text ? 0 : sqlite3_value_bytes(value); // an empty blob has no pointer
    cell.bytes = text          ? (const char *)sqlite3_value_text(value)
                 : blob_length ? sqlite3_value_blob(value)
                               : "";
    if (!cell.bytes) {
      task_require(task, NULL);
      return NULL_CELL;
    }
    cell.length = text ? sqlite3_value_bytes(value) : blob_length;
  }
  return cell;
}

// As parse_number() and parse_quantity(), for a cell of any type.
INTERNAL ParsedNumber cell_number(Cell cell, int mark);

static inline void cell_quantity(Cell cell, int mark, ParsedNumber *out) {
  if (cell.type == SQLITE_TEXT) {
    parse_quantity(cell.bytes, cell.length, mark, out);
  } else {
    *out = cell_number(cell, mark);
  }
}

INTERNAL bool cell_is_missing(Cell cell);

// Whether what was parsed is this INTEGER or REAL; exactly, even for integers that a double rounds.
INTERNAL bool is_same_number(const ParsedNumber *parsed, Cell number);

// A cell as a message shows it: like an SQL literal, printable, and cut short if long.
typedef struct {
  char text[96];
} CellText;

INTERNAL CellText cell_text(Cell cell);

// Fails with why a cell is no number. `place` is "", or words such as " with a decimal comma".
INTERNAL void fail_unreadable(Task *task, Cell cell, NumberStatus status, const char *place);

// What an aggregate has seen of how one of its columns is written. It sees each cell only once, so
// it fails where a table function would settle the matter. Starts zeroed.
typedef struct {
  uint32_t unit; // a hash of it; 0 for none
  unsigned char marks;
  bool has_percent, has_bare_number, has_amount, has_dash;
} SeenNotation;

INTERNAL double read_any_cell(Task *task, Cell cell, SeenNotation *seen);

// Reads a value, or fails.
static inline double read_cell(Task *task, sqlite3_value *value, SeenNotation *seen) {
  Cell cell = cell_of(task, value);
  if (cell.type > SQLITE_FLOAT || seen->has_percent) return read_any_cell(task, cell, seen);
  seen->has_bare_number = true;
  return cell.type == SQLITE_FLOAT ? cell.real : (double)cell.integer;
}

// The same for a value that belongs to no column.
static inline double read_number(Task *task, sqlite3_value *value) {
  SeenNotation seen = {0};
  return read_cell(task, value, &seen);
}

// Any value as text ending in NUL; NULL for SQL's NULL, and on failure.
INTERNAL const char *read_text(Task *task, sqlite3_value *value);

#endif
