// Lists of what means missing, from the option missing_values and from a profile.
#include "dataset/profile.h"
#include "text/characters.h"
#include "text/names.h"

void add_missing_value(Task *task, MissingValues *missing, const char *word) {
  struct MissingValue *values =
      task_reserve(task, missing->values, &missing->capacity, missing->count + 1, sizeof *values);
  if (!values) return;
  missing->values = values;
  char *copy = task_require(task, sqlite3_mprintf("%s", word));
  if (!copy) return;
  values[missing->count++] =
      (struct MissingValue){copy, cell_number(text_cell(word), MARK_ANY).number};
}

void read_missing_values(Task *task, sqlite3_value *list, MissingValues *out) {
  for (const char *rest = list ? read_text(task, list) : NULL; rest; rest = after_separator(rest)) {
    char *word = read_name(task, &rest, ',');
    if (!word) return;
    add_missing_value(task, out, word);
    sqlite3_free(word);
  }
}

void missing_values_end(MissingValues *missing) {
  for (int i = 0; i < missing->count; i++) sqlite3_free(missing->values[i].word);
  sqlite3_free(missing->values);
}

bool is_listed_missing(const MissingValues *missing, Cell cell, double number) {
  if (missing->count == 0) return false;
  const char *text = "", *end = text;
  if (cell.type == SQLITE_TEXT) {
    text = cell.bytes;
    end = text + cell.length;
    trim_blanks(&text, &end);
  }
  for (int i = 0; i < missing->count; i++) {
    if (number == missing->values[i].number) return true;
    if (text < end && is_word(text, end, missing->values[i].word)) return true;
  }
  return false;
}
