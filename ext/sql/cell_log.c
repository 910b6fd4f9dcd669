#include "sql/cell_log.h"

#include "base/byte_stream.h"
#include "text/characters.h"
#include "text/decimal.h"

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

typedef struct {
  const DigitPattern *known;
  DigitPattern pattern;
} WantedPattern;

static inline bool is_wanted_pattern(const void *context, int32_t entry) {
  const WantedPattern *wanted = context;
  return memcmp(&wanted->known[entry], &wanted->pattern, sizeof(DigitPattern)) == 0;
}

// The number of the pattern that text follows, given how it was parsed. NO_ENTRY if a pattern and a
// double could not give the text back.
static int digit_pattern_of(Task *task, DigitPatterns *patterns, Cell text,
                            const ParsedNumber *parsed) {
  if (text.length > LONGEST_PATTERN || parsed->digits > DBL_DIG || parsed->digits == 0)
    return NO_ENTRY;
  if (!patterns->patterns)
    patterns->patterns = task_alloc(task, MAX_PATTERNS, sizeof(DigitPattern));
  if (!patterns->patterns) return NO_ENTRY;

  WantedPattern wanted = {patterns->patterns, {.length = text.length, .places = parsed->places}};
  int digits = 0;
  uint32_t hash = 0;
  for (int i = 0; i < text.length; i++) {
    bool digit = is_digit(text.bytes[i]);
    wanted.pattern.text[i] = (char)(digit ? '0' : text.bytes[i]);
    digits += digit;
    hash = hash * 33 + (unsigned char)wanted.pattern.text[i];
  }
  if (digits != parsed->digits) return NO_ENTRY; // some are in an exponent or a unit

  int count = patterns->index.count;
  if (count == MAX_PATTERNS)
    return hash_index_find(&patterns->index, hash, is_wanted_pattern, &wanted);
  int entry = hash_index_add(task, &patterns->index, hash, is_wanted_pattern, &wanted);
  if (entry == count) patterns->patterns[entry] = wanted.pattern;
  return entry;
}

// The text again, in `spelled`, which has room for LONGEST_PATTERN bytes.
static Cell digit_pattern_spell(const DigitPatterns *patterns, int pattern, double number,
                                char *spelled) {
  const DigitPattern *layout = &patterns->patterns[pattern];
  // With at most DBL_DIG digits, the two roundings on the way here add up to less than a half.
  int64_t digits = llround(fabs(number) * decimal_value(1, layout->places));
  for (int i = layout->length - 1; i >= 0; i--) {
    spelled[i] = layout->text[i];
    if (layout->text[i] != '0') continue;
    spelled[i] = (char)('0' + digits % 10);
    digits /= 10;
  }
  return (Cell){SQLITE_TEXT, layout->length, .bytes = spelled};
}

void cell_log_add_numeral(Task *task, CellLog *log, Cell text, const ParsedNumber *parsed) {
  int pattern = digit_pattern_of(task, &log->patterns, text, parsed);
  if (pattern == NO_ENTRY) {
    cell_log_add(task, log, text);
  } else {
    cell_log_add_tag(task, log, LOG_PATTERN + pattern);
  }
}

static inline Cell read_entry(const CellLog *log, LogPlace *place, double number, char *spelled) {
  const unsigned char *in = log->bytes + place->offset;
  int tag = *in++;
  Cell cell = NULL_CELL;
  if (tag >= LOG_STEP) {
    place->integer += (uint64_t)(tag - LOG_STEP);
    cell = integer_cell((int64_t)place->integer);
  } else if (tag >= LOG_PATTERN) {
    cell = digit_pattern_spell(&log->patterns, tag - LOG_PATTERN, number, spelled);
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

Cell cell_log_read(const CellLog *log, int64_t index, double number, CellCursor *cursor) {
  assert(index >= 0 && index < log->used - log->payload);
  LogPlace place = index < cursor->next.index ? cursor->last_read : cursor->next;
  int64_t page = index / LOG_PAGE;
  if (cursor->log != log->bytes || place.index > index || place.index <= page * LOG_PAGE) {
    place = (LogPlace){page * LOG_PAGE, log->pages[page], 0};
  }
  if (log->payload == 0) place = (LogPlace){index, index, 0};
  while (place.index < index) {
    int tag = log->bytes[place.offset];
    if (tag >= LOG_REAL && tag <= LOG_BLOB) {
      read_entry(log, &place, 0, cursor->spelled);
    } else { // no payload
      place.integer += (uint64_t)max_int(tag - LOG_STEP, 0);
      place.index++;
      place.offset++;
    }
  }
  cursor->log = log->bytes;
  cursor->last_read = place;
  Cell cell = read_entry(log, &place, number, cursor->spelled);
  cursor->next = place;
  return cell;
}

void cell_log_end(CellLog *log) {
  sqlite3_free(log->bytes);
  sqlite3_free(log->pages);
  sqlite3_free(log->patterns.patterns);
  hash_index_end(&log->patterns.index);
  *log = (CellLog){0};
}
