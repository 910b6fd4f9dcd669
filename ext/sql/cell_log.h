// A list of cells exactly as they were stored, at about a byte each for rowids and numbers.
#ifndef OUTLIER_SQL_CELL_LOG_H
#define OUTLIER_SQL_CELL_LOG_H

#include "sql/cell.h"

// An entry is a tag byte and its payload. A tag from LOG_STEP up is itself a small step from the
// integer before. Every LOG_PAGE entries the offset is noted, and that integer starts from 0.
enum {
  LOG_NULL,
  LOG_SOME_REAL,
  LOG_SOME_INTEGER,
  LOG_REAL,
  LOG_INTEGER,
  LOG_TEXT,
  LOG_BLOB,
  LOG_STEP
};
enum { LOG_PAGE = 64 };

typedef struct {
  int64_t index, offset;
  uint64_t integer;
} LogPlace;

// Starts zeroed.
typedef struct {
  unsigned char *bytes;
  int32_t *pages;
  int64_t byte_capacity, page_capacity;
  int64_t used, payload; // bytes: all of them, and those that are not tags
  int64_t tags_until;    // where the page would end if the rest of it were bare tags
  uint64_t last_integer;
  LogPlace reader;
} CellLog;

INTERNAL void cell_log_add(Task *task, CellLog *log, Cell cell);
INTERNAL void cell_log_add_value(Task *task, CellLog *log, sqlite3_value *value);
INTERNAL void cell_log_add_tag_slowly(Task *task, CellLog *log, int tag);

static inline bool cell_log_has_room(const CellLog *log) { return log->used < log->tags_until; }

// LOG_SOME_REAL and LOG_SOME_INTEGER record only a type, for a number that is kept elsewhere.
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

// `number` stands in where only a type was recorded. The cell's bytes last until the next addition.
// Reading in order is fastest.
INTERNAL Cell cell_log_at(CellLog *log, int64_t index, double number);
INTERNAL void cell_log_end(CellLog *log);

#endif
