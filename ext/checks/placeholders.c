// Words that stand where a value is missing.
#include "checks/labels.h"
#include "dataset/column_reader.h"
#include "text/characters.h"
#include "text/missing.h"

typedef enum {
  NO_PLACEHOLDER,
  BLANK_BY_CUSTOM,  // as R and PostgreSQL write a missing value
  NULL_IN_WORDS,    // as other programs do
  PLACEHOLDER,      // never a value
  MAYBE_PLACEHOLDER // an answer like any other, where it is common
} PlaceholderKind;

static PlaceholderKind placeholder_kind(TextSpan text) {
  static const char *const customary[] = {"NA", "\\N", NULL};
  static const char *const never_values[] = {"TBD", "TBA", "TBC",       "?",
                                             "??",  "???", "undefined", NULL};
  static const char *const maybe_values[] = {"not known", "not available", "no data", "unk",
                                             "xxx",       "xxxx",          "xxxxx",   NULL};
  enum { LONGEST = 16 };
  if (text.next == text.end || text.end - text.next > LONGEST) return NO_PLACEHOLDER;
  if (is_among_words(text.next, text.end, customary)) return BLANK_BY_CUSTOM;
  if (spells_null(text.next, text.end)) {
    bool is_name = is_capital(text.next[0]) && is_letter(text.end[-1]) && !is_capital(text.end[-1]);
    return is_name ? BLANK_BY_CUSTOM : NULL_IN_WORDS; // Nan, or Mr Null
  }
  if (is_among_words(text.next, text.end, never_values)) return PLACEHOLDER;
  if (is_word(text.next, text.end, "None")) return NO_PLACEHOLDER;
  if (spells_missing(text.next, text.end))
    return *text.next == '#' ? PLACEHOLDER : MAYBE_PLACEHOLDER;
  return is_among_words(text.next, text.end, maybe_values) ? MAYBE_PLACEHOLDER : NO_PLACEHOLDER;
}

// The chance that a word is no answer, which falls as more rows give it.
static double chance_of_placeholder(const LabelColumn *column, int32_t label) {
  const double even_share = 0.02;
  double share = (column->now->counts[label] - 1.0) / column->now->rows;
  return 0.95 / (1 + pow(share / even_share, 2));
}

// Among codes of three letters, TBA and NAN are airports.
static bool passes_for_code(Task *task, const LabelColumn *column, TextSpan word) {
  for (const char *c = word.next; c < word.end; c++) {
    if (!is_capital(*c)) return false;
  }
  int64_t alike = 0, labels = 0;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 2); label++) {
    TextSpan text = label_text(column, label);
    alike += text.end - text.next == word.end - word.next && is_capital(*text.next);
    labels++;
  }
  return alike >= 10 && alike >= 0.9 * (double)labels;
}

static void check_placeholder(Task *task, const LabelTable *table, LabelColumn *column,
                              int32_t label) {
  TextSpan word = trimmed_span(label_text(column, label));
  PlaceholderKind kind = placeholder_kind(word);
  bool is_measured = column->column->kind == KIND_MEASUREMENT;
  if (kind != NO_PLACEHOLDER && passes_for_code(task, column, word)) kind = NO_PLACEHOLDER;
  if (is_measured && is_word(word.next, word.end, "NaN")) kind = BLANK_BY_CUSTOM;
  bool is_read_as_missing = is_missing(label_value(column, label));
  if (kind == NO_PLACEHOLDER && !is_read_as_missing) return;
  Cell cell = column->cells[label];
  double chance = chance_of_placeholder(column, label);
  Finding finding = {.cause = CAUSE_MISSING_CODE, .confidence = 0.98, .is_sure = true};
  bool is_listed = kind == PLACEHOLDER;
  if (kind == NULL_IN_WORDS) {
    is_listed = is_read_as_missing && (table->has_blanks || chance >= 0.5);
  } else if (kind == MAYBE_PLACEHOLDER) {
    // Among numbers it is no error, but one more way to leave a cell blank.
    is_listed = chance >= 0.5 && !(is_read_as_missing && is_measured);
    if (column->column->kind == KIND_TEXT && is_letter(*word.next))
      is_listed &= holds_labels(column); // a film, Missing
    finding.confidence = chance;
    finding.is_sure = false;
  }
  if (is_listed && !is_listed_missing(column->column->notation.missing_values, cell, NAN)) {
    list_label(task, column, label, finding, "%s stands for a missing value, and is not NULL.",
               cell_text(cell).text);
  }
  if (is_listed || is_read_as_missing) mend_label(column, label, NO_LABEL);
}

void check_placeholders(Task *task, LabelTable *table, LabelColumn *column) {
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 16); label++) {
    if (column->now->counts[label] > 0) check_placeholder(task, table, column, label);
  }
}
