// Words that stand where a value is missing.
#include "checks/labels.h"
#include "dataset/column_reader.h"
#include "text/characters.h"
#include "text/missing.h"

typedef enum {
  NO_PLACEHOLDER,
  NULL_IN_WORDS,    // as programs write a missing value
  PLACEHOLDER,      // as people do
  MAYBE_PLACEHOLDER // or an answer like any other
} PlaceholderKind;

static PlaceholderKind placeholder_kind(TextSpan word) {
  static const char *const customary[] = {"NA", "\\N", "None", NULL};
  static const char *const placeholders[] = {"TBD", "TBA", "TBC", "?", "??", "???", NULL};
  static const char *const maybe[] = {"not known", "not available", "no data", "undefined", "unk",
                                      "xxx",       "xxxx",          "xxxxx",   NULL};
  enum { LONGEST_PLACEHOLDER = 16 };
  if (word.next == word.end || word.end - word.next > LONGEST_PLACEHOLDER) return NO_PLACEHOLDER;
  if (is_among_words(word.next, word.end, customary)) return NO_PLACEHOLDER;
  if (spells_null(word.next, word.end)) {
    bool is_name = is_capital(word.next[0]) && is_letter(word.end[-1]) && !is_capital(word.end[-1]);
    return is_name ? NO_PLACEHOLDER : NULL_IN_WORDS; // Nan, or Mr Null
  }
  if (is_among_words(word.next, word.end, placeholders)) return PLACEHOLDER;
  if (spells_missing(word.next, word.end))
    return *word.next == '#' ? NULL_IN_WORDS : MAYBE_PLACEHOLDER;
  return is_among_words(word.next, word.end, maybe) ? MAYBE_PLACEHOLDER : NO_PLACEHOLDER;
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

// The chance that a word is an error. Among labels, one that many rows give has a meaning, as N/A
// has beside a blank. Among numbers and dates it has none, though it may be how the table leaves a
// blank.
static double chance_of_placeholder(const LabelTable *table, const LabelColumn *column,
                                    int32_t label, PlaceholderKind kind) {
  const double even_share = 0.025;
  double share = (column->now->counts[label] - 1.0) / column->now->rows;
  double if_rare = 0.95 / (1 + pow(share / even_share, 2));
  TextSpan word = trimmed_span(label_text(column, label));
  if (column->column->has_levels) {
    bool may_be_title =
        column->column->kind == KIND_TEXT && kind == MAYBE_PLACEHOLDER && is_letter(*word.next);
    if (may_be_title && !holds_labels(column)) return 0;
    // TBD is no answer, however many rows have it, unless it is one of the main ones.
    bool is_to_come = kind == PLACEHOLDER && is_letter(*word.next);
    return is_to_come && share < 0.15 ? 0.95 : if_rare;
  }
  if (!is_missing(label_value(column, label))) return 0.95;
  if (kind != NULL_IN_WORDS || is_word(word.next, word.end, "NaN")) return 0;
  return table->has_blanks ? 0.95 : if_rare;
}

static void check_placeholder(Task *task, const LabelTable *table, LabelColumn *column,
                              int32_t label) {
  Cell cell = column->cells[label];
  TextSpan word = trimmed_span(label_text(column, label));
  PlaceholderKind kind = placeholder_kind(word);
  bool is_suspect = kind != NO_PLACEHOLDER && !passes_for_code(task, column, word) &&
                    !is_listed_missing(&column->column->notation.missing_values, cell, NAN);
  double chance = is_suspect ? chance_of_placeholder(table, column, label, kind) : 0;
  if (chance >= 0.5) {
    bool is_sure = kind != MAYBE_PLACEHOLDER;
    Finding finding = {
        .cause = CAUSE_MISSING_CODE, .confidence = is_sure ? 0.98 : chance, .is_sure = is_sure};
    list_label(task, column, label, finding, "%s stands for a missing value, and is not NULL.",
               cell_text(cell).text);
  }
  if (chance >= 0.5 || is_missing(label_value(column, label))) mend_label(column, label, NO_LABEL);
}

// A column of words whose only number is -1 or -999 has taken over the numbers' code for a blank.
static void check_lone_number(Task *task, LabelColumn *column) {
  static const double codes[] = {-1, -9, -99, -999, -9999, 999, 9999};
  int32_t found = NO_LABEL, words = 0;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 16); label++) {
    if (column->now->counts[label] == 0) continue;
    if (isnan(cell_number(column->cells[label], MARK_ANY).number)) {
      words++;
    } else if (found != NO_LABEL) {
      return;
    } else {
      found = label;
    }
  }
  if (found == NO_LABEL || words < 2 || label_share(column->now, found) > 0.5) return;
  for (int i = 0; i < COUNT_OF(codes); i++) {
    if (cell_number(column->cells[found], MARK_ANY).number != codes[i]) continue;
    list_label(task, column, found, (Finding){.cause = CAUSE_MISSING_CODE, .confidence = 0.9},
               "%s is the only number among words, and is spelt as a code for a missing value.",
               cell_text(column->cells[found]).text);
    mend_label(column, found, NO_LABEL);
  }
}

void check_placeholders(Task *task, LabelTable *table, LabelColumn *column) {
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 16); label++) {
    if (column->now->counts[label] > 0) check_placeholder(task, table, column, label);
  }
  if (column->column->has_levels) check_lone_number(task, column);
}
