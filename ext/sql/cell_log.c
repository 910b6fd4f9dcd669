#include "sql/cell_log.h"

#include "base/byte_stream.h"

enum { LONGEST_LOG_HEADER = 11 };

// Starts an entry, and returns where its payload goes; NULL on failure.
static inline unsigned char *begin_entry(Task *task, CellLog *log, int tag, int64_t payload) {
  int64_t index = log->used - log->payload;
  int64_t needed = log->used + LONGEST_LOG_HEADER + payload + LOG_PAGE;
  if (needed > log->byte_capacity) {
    unsigned char *bytes = task_reserve(task, log->bytes, &log->byte_capacity, needed, 1);
    if (!bytes) return NULL;
    log->bytes = bytes;
  }
  if (index % LOG_PAGE == 0) {
    int64_t page = index / LOG_PAGE;
    int32_t *pages = task_reserve(task, log->pages, &log->page_capacity, page + 1, sizeof *pages);
    if (!pages) return NULL;
    log->pages = pages;
    pages[page] = (int32_t)log->used;
    log->last_integer = 0;
    log->tags_until = log->used + LOG_PAGE;
  }
  log->bytes[log->used++] = (unsigned char)tag;
  return log->bytes + log->used;
}

void cell_log_add_tag_slowly(Task *task, CellLog *log, int tag) { begin_entry(task, log, tag, 0); }

// Zigzag coding puts the sign last, so that a small step either way has a short varint.
static uint64_t to_zigzag(uint64_t step) { return step << 1 ^ (0 - (step >> 63)); }
static uint64_t from_zigzag(uint64_t code) { return code >> 1 ^ (0 - (code & 1)); }

// Unlike take_varint() it checks nothing, since the log wrote these bytes itself.
static uint64_t next_logged_varint(const unsigned char **in) {
  uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    unsigned char byte = *(*in)++;
    value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

void cell_log_add(Task *task, CellLog *log, Cell cell) {
  static const int tags[] = {[SQLITE_NULL] = LOG_NULL,
                             [SQLITE_FLOAT] = LOG_REAL,
                             [SQLITE_INTEGER] = LOG_INTEGER,
                             [SQLITE_TEXT] = LOG_TEXT,
                             [SQLITE_BLOB] = LOG_BLOB};
  unsigned char *out = begin_entry(task, log, tags[cell.type], cell.length);
  if (!out) return;
  if (cell.type == SQLITE_FLOAT) {
    out = (unsigned char *)memcpy(out, &cell.real, sizeof(double)) + sizeof(double);
  } else if (cell.type == SQLITE_INTEGER) {
    uint64_t step = (uint64_t)cell.integer - log->last_integer;
    out = varint_to_bytes(out, to_zigzag(step));
    log->last_integer += step;
  } else if (cell.type != SQLITE_NULL) {
    out = varint_to_bytes(out, (uint64_t)cell.length);
    out = (unsigned char *)memcpy(out, cell.bytes, (size_t)cell.length) + cell.length;
  }
  int64_t payload = out - (log->bytes + log->used);
  log->used += payload;
  log->payload += payload;
  log->tags_until += payload;
}

void cell_log_add_value(Task *task, CellLog *log, sqlite3_value *value) {
  cell_log_add(task, log, cell_of(task, value));
}

void cell_log_add_numeral(Task *task, CellLog *log, Cell text, const ParsedNumber *parsed) {
  int pattern = digit_pattern_of(task, &log->patterns, text, parsed);
  if (pattern == NO_ENTRY) {
    cell_log_add(task, log, text);
  } else {
    cell_log_add_tag(task, log, LOG_PATTERN + pattern);
  }
}

static inline Cell read_entry(CellLog *log, LogPlace *place, double number) {
  const unsigned char *in = log->bytes + place->offset;
  int tag = *in++;
  Cell cell = NULL_CELL;
  if (tag >= LOG_STEP) {
    place->integer += (uint64_t)(tag - LOG_STEP);
    cell = integer_cell((int64_t)place->integer);
  } else if (tag >= LOG_PATTERN) {
    cell = digit_pattern_spell(&log->patterns, tag - LOG_PATTERN, number);
  } else if (tag == LOG_INTEGER) {
    place->integer += from_zigzag(next_logged_varint(&in));
    cell = integer_cell((int64_t)place->integer);
  } else if (tag == LOG_TEXT || tag == LOG_BLOB) {
    cell.type = tag == LOG_TEXT ? SQLITE_TEXT : SQLITE_BLOB;
    cell.length = (int)next_logged_varint(&in);
    cell.bytes = (const char *)in;
    in += cell.length;
  } else if (tag == LOG_REAL) {
    memcpy(&number, in, sizeof number);
    cell = real_cell(number);
    in += sizeof number;
  } else if (tag != LOG_NULL) {
    cell = tag == LOG_SOME_REAL ? real_cell(number) : cell_as_whole(real_cell(number));
  }
  place->index++;
  place->offset = in - log->bytes;
  return cell;
}

Cell cell_log_at(CellLog *log, int64_t index, double number) {
  LogPlace place = index < log->reader.index ? log->last_read : log->reader;
  int64_t page = index / LOG_PAGE;
  if (place.index > index || place.index <= page * LOG_PAGE) {
    place = (LogPlace){page * LOG_PAGE, log->pages[page], 0};
  }
  while (place.index < index) {
    int tag = log->bytes[place.offset];
    if (tag >= LOG_REAL && tag <= LOG_BLOB) {
      read_entry(log, &place, 0);
    } else { // no payload
      place.integer += (uint64_t)max_int(tag - LOG_STEP, 0);
      place.index++;
      place.offset++;
    }
  }
  log->last_read = place;
  Cell cell = read_entry(log, &place, number);
  log->reader = place;
  return cell;
}

void cell_log_end(CellLog *log) {
  sqlite3_free(log->bytes);
  sqlite3_free(log->pages);
  digit_patterns_end(&log->patterns);
  *log = (CellLog){0};
}
