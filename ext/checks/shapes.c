// A code of another shape than all the rest. A shape is a text with its digits, capitals and small
// letters made alike: first with each run of them as one, and then with their number.
#include "base/utf8.h"
#include "checks/labels.h"
#include "sql/time_reader.h"
#include "text/characters.h"

enum { LONGEST_CODE = 64 };

typedef struct {
  int32_t rows, labels;
  int32_t example;        // its first label
  double least, greatest; // of the numbers that its labels end in
} CodeShape;

typedef struct {
  HashIndex index;
  CodeShape *shapes;
  int32_t *shape_of; // by label
  int32_t usual;
} CodeShapes;

typedef struct {
  char text[24];
} CodeDigits;

// A code that is stored as an INTEGER has a shape too.
static TextSpan code_text(const LabelColumn *column, int32_t label, CodeDigits *digits) {
  Cell cell = cell_as_whole(column->cells[label]);
  if (cell.type != SQLITE_INTEGER) return label_text(column, label);
  sqlite3_snprintf(sizeof digits->text, digits->text, "%lld", (long long)cell.integer);
  return (TextSpan){digits->text, strchr(digits->text, 0)};
}

// The last run of digits; 0 if there is none.
static double last_number(TextSpan text) {
  while (text.end > text.next && !is_digit(text.end[-1])) text.end--;
  double number = 0, unit = 1;
  for (int i = 1; i <= DBL_DIG && i <= text.end - text.next && is_digit(text.end[-i]); i++) {
    number += unit * (text.end[-i] - '0');
    unit *= 10;
  }
  return number;
}

static int32_t character_class(int32_t c) {
  if (c >= '0' && c <= '9') return '9';
  if (!is_any_letter(c)) return c;
  return small_letter(c) == c ? 'a' : 'A';
}

static uint64_t shape_hash(TextSpan text, bool counts_runs) {
  uint64_t hash = 1;
  for (int32_t previous = 0; text.next < text.end;) {
    int32_t kind = character_class(utf8_next(&text.next, text.end));
    if (counts_runs || kind != previous) hash = hash_add_byte(hash, kind);
    previous = kind;
  }
  return hash_mix(hash);
}

// Short, with a digit, and no phrase such as "12 Elm Street".
static bool is_code_text(TextSpan text) {
  if (text.end - text.next > LONGEST_CODE) return false;
  bool has_digit = false, has_space = false, has_word = false;
  int letters = 0;
  for (const char *c = text.next; c < text.end; c++) {
    letters = is_letter(*c) ? letters + 1 : 0;
    has_digit |= is_digit(*c);
    has_space |= *c == ' ';
    has_word |= letters >= 3;
  }
  return has_digit && !(has_space && has_word);
}

// A time of day comes in several widths by right: it may lack its seconds, or their fraction.
static bool holds_codes_as_text(Task *task, const LabelColumn *column) {
  int64_t rows = 0;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 32); label++) {
    Cell cell = column->cells[label];
    if (column->column->has_times && cell_time(cell).has_clock) return false;
    if (cell.type <= SQLITE_FLOAT || is_code_text(label_text(column, label)))
      rows += column->now->counts[label];
  }
  return (double)rows >= 0.8 * labelled_rows(column->now);
}

static void gather_shapes(Task *task, const LabelColumn *column, bool counts_runs,
                          CodeShapes *all) {
  for (int32_t label = 1; label < column->now->labels; label++) {
    if (column->now->counts[label] == 0) continue;
    CodeDigits digits;
    TextSpan text = code_text(column, label, &digits);
    if (!task_tick(task, 16 + text.end - text.next)) return;
    int32_t known = all->index.count;
    int32_t entry =
        hash_index_add(task, &all->index, shape_hash(text, counts_runs), same_hash_matches, NULL);
    if (entry == NO_ENTRY) return;
    CodeShape *shape = &all->shapes[entry];
    if (entry == known) *shape = (CodeShape){.example = label, .least = INFINITY};
    all->shape_of[label] = entry;
    shape->rows += column->now->counts[label];
    shape->labels++;
    shape->least = min_real(shape->least, last_number(text));
    shape->greatest = max_real(shape->greatest, last_number(text));
    if (shape->rows > all->shapes[all->usual].rows) all->usual = entry;
  }
}

// The more shapes a column has in fair numbers, the likelier that it has a rare one by right.
// Their effective number is 1 / sum of squared shares.
static double chance_of_wrong_shape(const CodeShapes *all, double variety, int32_t label) {
  const CodeShape *shape = &all->shapes[all->shape_of[label]], *usual = &all->shapes[all->usual];
  double by_rows = (double)usual->rows / shape->rows,
         by_labels = (double)usual->labels / shape->labels;
  double odds = min_real(by_rows, 2 * by_labels) / 32 / pow(variety, 4);
  return 0.95 * odds / (1 + odds);
}

// Item 7 and item 100 have other widths than items 10 to 99, but only because the count runs on.
static bool continues_count(const CodeShape *usual, const CodeShape *shape) {
  double first_of_width = pow(10, floor(log10(usual->greatest)));
  if (shape->greatest < usual->least)
    return usual->least >= first_of_width && usual->least < 1.5 * first_of_width;
  return shape->least >= 10 * first_of_width && shape->least < 1.5 * usual->greatest;
}

static bool is_common_shape(const LabelColumn *column, const CodeShapes *all, TextSpan text) {
  int32_t entry = hash_index_find(&all->index, shape_hash(text, true), same_hash_matches, NULL);
  return entry != NO_ENTRY && all->shapes[entry].rows >= labelled_rows(column->now) / 10;
}

// The code without blanks around it, and in capitals if it has none, if it then has a common shape.
// Otherwise NULL.
static Cell tidied_code(const LabelColumn *column, const CodeShapes *all, int32_t label,
                        char capitals[LONGEST_CODE]) {
  TextSpan text = trimmed_span(label_text(column, label));
  int length = (int)(text.end - text.next);
  if (length == 0 || length > LONGEST_CODE) return NULL_CELL;
  if (is_common_shape(column, all, text)) return (Cell){SQLITE_TEXT, length, .bytes = text.next};
  for (int i = 0; i < length; i++) {
    if (is_capital(text.next[i])) return NULL_CELL;
    capitals[i] = (char)(is_letter(text.next[i]) ? text.next[i] - 'a' + 'A' : text.next[i]);
  }
  bool fits = is_common_shape(column, all, (TextSpan){capitals, capitals + length});
  return fits ? (Cell){SQLITE_TEXT, length, .bytes = capitals} : NULL_CELL;
}

static void check_shapes_one_way(Task *task, LabelColumn *column, bool counts_runs) {
  const Categorical *now = column->now;
  CodeShapes all = {.shapes = arena_alloc(task, now->labels, sizeof(CodeShape)),
                    .shape_of = arena_alloc(task, now->labels, sizeof(int32_t))};
  if (!all.shape_of) return;
  gather_shapes(task, column, counts_runs, &all);
  double sameness = 0;
  for (int32_t i = 0; i < all.index.count && task_ok(task); i++) {
    sameness += pow((double)all.shapes[i].rows / labelled_rows(now), 2);
  }
  for (int32_t label = 1; label < now->labels && task_tick(task, 8); label++) {
    if (now->counts[label] == 0 || all.shape_of[label] == all.usual) continue;
    double chance = chance_of_wrong_shape(&all, 1 / sameness, label);
    const CodeShape *usual = &all.shapes[all.usual], *shape = &all.shapes[all.shape_of[label]];
    if (chance < 0.5 || (counts_runs && continues_count(usual, shape))) continue;
    Finding finding = {.cause = CAUSE_FORMAT, .confidence = chance};
    char capitals[LONGEST_CODE];
    if (counts_runs) finding.suggestion = tidied_code(column, &all, label, capitals);
    if (finding.suggestion.type == SQLITE_TEXT) {
      finding.confidence = 0.97;
      // It might turn into another row's id.
      finding.is_sure = cell_set_find(&column->column->levels, &finding.suggestion) == NO_ENTRY;
      list_label(task, column, label, finding,
                 "Trimmed and in capitals, it has the shape of the other codes, such as %s.",
                 cell_text(column->cells[usual->example]).text);
      continue;
    }
    list_label(task, column, label, finding,
               "Its shape is rare: it is in %d of the rows, against %d like %s.", shape->rows,
               usual->rows, cell_text(column->cells[usual->example]).text);
  }
  hash_index_end(&all.index);
}

// Ids that start at 1 have no fixed width.
static bool counts_from_one(const Column *column, int32_t rows) {
  for (int32_t row = 0; row < rows; row++) {
    if (column->values[row] == 1) return true;
  }
  return false;
}

void check_shapes(Task *task, LabelTable *table, LabelColumn *column) {
  (void)table;
  const Column *read = column->column;
  bool may_hold_codes = read->has_levels || read->has_times ||
                        (read->kind == KIND_ID && !counts_from_one(read, column->now->rows));
  if (!may_hold_codes || !holds_codes_as_text(task, column)) return;
  check_shapes_one_way(task, column, false);
  check_shapes_one_way(task, column, true);
}
