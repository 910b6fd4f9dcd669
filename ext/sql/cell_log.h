// A list of cells exactly as they were stored, at about a byte each for rowids and numbers.
#ifndef OUTLIER_SQL_CELL_LOG_H
#define OUTLIER_SQL_CELL_LOG_H

#include "base/hash_index.h"
#include "sql/cell.h"

// Numbers written as text, kept in a byte each. A column's cells share a few patterns, such as
// $0,000.00, and the number that a cell spells supplies the digits.
enum { MAX_PATTERNS = 128, LONGEST_PATTERN = 22 };

typedef struct {
  char text[LONGEST_PATTERN]; // with 0 for each digit, and padded with NULs
  unsigned char length, places;
} DigitPattern;

// Starts zeroed.
typedef struct {
  DigitPattern *patterns;
  HashIndex index;
} DigitPatterns;

// An entry is a tag byte and, for some tags, a payload. Integers are kept as steps from the one
// before. So that an entry can be found, the log is cut into pages of LOG_PAGE entries, in each of
// which the steps start from 0.
enum {
  LOG_NULL,
  LOG_SOME_REAL, // a type alone, for a number that the caller keeps
  LOG_SOME_INTEGER,
  LOG_REAL, // these four have a payload
  LOG_INTEGER,
  LOG_TEXT,
  LOG_BLOB,
  LOG_PATTERN,                          // plus a DigitPattern's number, which the caller's fills in
  LOG_STEP = LOG_PATTERN + MAX_PATTERNS // plus a small step from the integer before
};
enum { LOG_PAGE = 64 };

typedef struct {
  int64_t index, offset;
  uint64_t integer;
} LogPlace;

// Where a reader of a log has come to, and the numeral that it last gave. Reading in order is
// fastest. Starts zeroed, and may go from one log to another.
typedef struct {
  const unsigned char *log;
  LogPlace last_read, next;
  char spelled[LONGEST_PATTERN];
} CellCursor;

// Starts zeroed.
typedef struct {
  unsigned char *bytes;
  int32_t *pages;
  int64_t byte_capacity, page_capacity;
  int64_t used, payload; // bytes: all of them, and those that are not tags
  int64_t tags_until;    // where the page would end if the rest of it were bare tags
  uint64_t last_integer;
  DigitPatterns patterns;
  CellCursor cursor; // for cell_log_at()
} CellLog;

INTERNAL void cell_log_add(Task *task, CellLog *log, Cell cell);
INTERNAL void cell_log_add_value(Task *task, CellLog *log, sqlite3_value *value);
INTERNAL void cell_log_add_tag_slowly(Task *task, CellLog *log, int tag);

static inline bool cell_log_has_room(const CellLog *log) { return log->used < log->tags_until; }

static inline void cell_log_add_tag(Task *task, CellLog *log, int tag) {
  if (cell_log_has_room(log)) {
    log->bytes[log->used++] = (unsigned char)tag;
  } else {
    cell_log_add_tag_slowly(task, log, tag);
  }
}

static inline void cell_log_add_integer(Task *task, CellLog *log, int64_t integer) {
  uint64_t step = (uint64_t)integer - log->last_integer;
  if (step <= UINT8_MAX - LOG_STEP && cell_log_has_room(log)) {
    log->last_integer += step;
    cell_log_add_tag(task, log, LOG_STEP + (int)step);
  } else {
    cell_log_add(task, log, integer_cell(integer));
  }
}

// For text that was read as a number, which the caller keeps.
INTERNAL void cell_log_add_numeral(Task *task, CellLog *log, Cell text, const ParsedNumber *parsed);

// `number` is what the caller kept, if anything. The cell's bytes last until the next addition, but
// a numeral's are the cursor's.
INTERNAL Cell cell_log_read(const CellLog *log, int64_t index, double number, CellCursor *cursor);

// For the owner of a log, by the log's own cursor.
static inline Cell cell_log_at(CellLog *log, int64_t index, double number) {
  return cell_log_read(log, index, number, &log->cursor);
}

INTERNAL void cell_log_end(CellLog *log);

#endif
