#include "dataset/row_check.h"

#include "base/hash.h"
#include "dataset/column_lists.h"
#include "text/characters.h"
#include "text/times.h"

enum { OF_TABLE = 't', OF_VIEW = 'v', HASH_CHARACTERS = 4, HASHED_BYTES = 256 };

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

static uint32_t finish_check(uint64_t hash) { return (uint32_t)(hash_mix(hash) >> 40); }

uint32_t check_of_name(const char *name) {
  uint64_t hash = 0;
  for (; *name; name++) hash = hash_add_byte(hash, is_capital(*name) ? *name + ('a' - 'A') : *name);
  return finish_check(hash);
}

// Text counts as the number, the time or the gap that it spells, so that a row stays itself when
// its table is given types or its dates are rewritten.
static Cell meaning_of_cell(Cell cell) {
  if (cell.type != SQLITE_TEXT) return cell;
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  if (parsed.status == NUMBER_MISSING) return NULL_CELL;
  if (parsed.status == NUMBER_OK && !parsed.is_code && parsed.digits <= DBL_DIG) {
    return real_cell(parsed.number);
  }
  if (parsed.status == NUMBER_OK && !parsed.is_code && parsed.is_integer) {
    return integer_cell(parsed.integer);
  }
  ParsedTime time = parse_time(cell.bytes, cell.length);
  if (!is_a_time(time) || time.is_since_0_3) return cell;
  return real_cell((isnan(time.month_first) ? time.day_first : time.month_first) + time.fraction);
}

uint32_t check_of_cell(Cell cell) {
  cell = cell_as_whole(meaning_of_cell(cell));
  uint64_t hash = 0;
  if (cell_has_bytes(cell)) {
    hash = hash_mix((uint64_t)cell.length);
    for (int i = 0; i < cell.length && i < HASHED_BYTES; i++)
      hash = hash_add_byte(hash, cell.bytes[i]);
  } else if (cell.type != SQLITE_NULL) {
    hash = hash_mix((uint64_t)cell.integer); // for a REAL, its bits
  }
  return finish_check(hash + (uint64_t)cell.type);
}

// Of a wide table: the first columns, where names and ids tend to be, and some spread over the
// rest.
static void thin_out(ColumnList *list) {
  enum { HALF = MAX_CHECKED_COLUMNS / 2 };
  if (list->count <= MAX_CHECKED_COLUMNS) return;
  for (int i = 0; i < HALF; i++)
    list->columns[HALF + i] = list->columns[HALF + i * (list->count - HALF) / HALF];
  list->count = MAX_CHECKED_COLUMNS;
}

ColumnList row_check_begin(Task *task, const Source *source, RowCheck *check) {
  ColumnList list = {0};
  for (int i = 0; i < source->count; i++) {
    if (!source->columns[i].is_generated) column_list_add(task, &list, i);
  }
  thin_out(&list);
  *check = (RowCheck){source->is_view, check_of_name(source->name), .count = list.count};
  for (int i = 0; i < list.count; i++)
    check->names[i] = check_of_name(source->columns[list.columns[i]].name);
  return list;
}

ColumnList row_check_extend(Task *task, const Source *view, const Source *table, RowCheck *check) {
  ColumnList list = {0};
  for (int i = 0; i < table->count && check->count < MAX_CHECKED_COLUMNS; i++) {
    const SourceColumn *column = &table->columns[i];
    if (column->is_generated || source_declared_column(view, column->name) != NO_COLUMN) continue;
    column_list_add(task, &list, i);
    check->names[check->count++] = check_of_name(column->name);
  }
  return list;
}

static char *write_hash(char *out, uint32_t hash) {
  for (int i = HASH_CHARACTERS - 1; i >= 0; i--) *out++ = BASE64[hash >> 6 * i & 63];
  return out;
}

void row_check_write(const RowCheck *check, RowCheckText *out) {
  out->text[0] = check->is_of_view ? OF_VIEW : OF_TABLE;
  char *next = write_hash(out->text + 1, check->source);
  for (int i = 0; i < check->count; i++) {
    next = write_hash(next, check->names[i]);
    next = write_hash(next, check->cells[i]);
  }
  for (int i = 0; i < check->mark_count; i++) {
    *next++ = check->marks[i] == MARK_COMMA ? ',' : '.';
    next = write_hash(next, check->marked_names[i]);
  }
  *next = 0;
}

// -1 for a character that is not in BASE64.
static int base64_digit(char c) {
  if (is_letter(c)) return is_capital(c) ? c - 'A' : c - 'a' + 26;
  if (is_digit(c)) return c - '0' + 52;
  return c == '-' ? 62 : c == '_' ? 63 : -1;
}

static bool read_hash(const char **cursor, uint32_t *hash) {
  *hash = 0;
  for (int i = 0; i < HASH_CHARACTERS; i++) {
    int digit = base64_digit(*(*cursor)++);
    if (digit < 0) return false;
    *hash = *hash << 6 | (uint32_t)digit;
  }
  return true;
}

Cell row_check_marks(Cell text) {
  if (text.type != SQLITE_TEXT) return NULL_CELL;
  int start = text.length; // each mark is a character and a hash
  while (start > HASH_CHARACTERS) {
    char mark = text.bytes[start - 1 - HASH_CHARACTERS];
    if (mark != '.' && mark != ',') break;
    start -= 1 + HASH_CHARACTERS;
  }
  if (start == text.length) return NULL_CELL;
  return (Cell){SQLITE_TEXT, text.length - start, .bytes = text.bytes + start};
}

static bool read_marks(Cell text, RowCheck *check) {
  check->mark_count = text.length / (1 + HASH_CHARACTERS);
  bool is_sound = check->mark_count <= MAX_CHECKED_COLUMNS;
  const char *next = text.bytes;
  for (int i = 0; is_sound && i < check->mark_count; i++) {
    check->marks[i] = *next++ == ',' ? MARK_COMMA : MARK_POINT;
    is_sound = read_hash(&next, &check->marked_names[i]);
  }
  return is_sound;
}

bool row_check_read(Cell cell, RowCheck *check) {
  Cell marks = row_check_marks(cell);
  int rest = cell.length - marks.length - 1 - HASH_CHARACTERS;
  if (cell.type != SQLITE_TEXT || rest < 0 || rest % (2 * HASH_CHARACTERS) != 0) return false;
  check->is_of_view = cell.bytes[0] == OF_VIEW;
  check->count = rest / (2 * HASH_CHARACTERS);
  if (check->count > MAX_CHECKED_COLUMNS || (!check->is_of_view && cell.bytes[0] != OF_TABLE))
    return false;
  const char *next = cell.bytes + 1;
  bool is_sound = read_hash(&next, &check->source);
  for (int i = 0; is_sound && i < check->count; i++) {
    is_sound = read_hash(&next, &check->names[i]) && read_hash(&next, &check->cells[i]);
  }
  return is_sound && read_marks(marks, check);
}
