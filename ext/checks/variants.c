// Spellings of one label that differ only in case or spacing.
#include "base/utf8.h"
#include "checks/labels.h"
#include "text/characters.h"

enum { ALL_SMALL = 1, ALL_CAPITALS = 2, MIXED_CASE = 3, CASE_STYLES = 4 };

// How many times commoner the right spelling must be for a change to be sure.
enum { MUCH_COMMONER = 3 };

typedef struct {
  const LabelColumn *column;
  int32_t *best;     // by entry of `folded`: its likeliest spelling so far
  int32_t *entry_of; // by label
  HashIndex folded;
  TextSpan wanted;
  int64_t in_style[CASE_STYLES]; // labels
  int32_t padded_rows;
  bool may_be_sure;
} Spellings;

static int case_style(TextSpan text) {
  int style = 0;
  while (text.next < text.end && style != MIXED_CASE) {
    int32_t c = utf8_next(&text.next, text.end);
    if (is_any_letter(c)) style |= small_letter(c) == c ? ALL_SMALL : ALL_CAPITALS;
  }
  return style;
}

static int64_t span_length(TextSpan text) { return text.end - text.next; }

static bool is_padded(TextSpan text) { return span_length(trimmed_span(text)) < span_length(text); }

static bool same_when_trimmed(TextSpan a, TextSpan b) {
  a = trimmed_span(a);
  b = trimmed_span(b);
  return span_length(a) == span_length(b) && !memcmp(a.next, b.next, (size_t)span_length(a));
}

static bool is_same_spelling(const void *context, int32_t entry) {
  const Spellings *spellings = context;
  return same_when_folded(spellings->wanted, label_text(spellings->column, spellings->best[entry]));
}

// Its rows, and between rare spellings the case that the column's other labels have.
static double spelling_weight(const Spellings *spellings, int32_t label) {
  const Categorical *now = spellings->column->now;
  TextSpan text = label_text(spellings->column, label);
  const double prior_rows = 3;
  double style_share = (double)(spellings->in_style[case_style(text)] - 1) / now->labels;
  return now->counts[label] - 1 + (is_padded(text) ? 0.01 : 0.02) + prior_rows * style_share;
}

static bool is_text_label(const LabelColumn *column, int32_t label) {
  return column->now->counts[label] > 0 && column->cells[label].type == SQLITE_TEXT;
}

static void gather_spellings(Task *task, Spellings *spellings) {
  const LabelColumn *column = spellings->column;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 16); label++) {
    if (!is_text_label(column, label)) continue;
    spellings->in_style[case_style(label_text(column, label))]++;
    if (is_padded(label_text(column, label))) spellings->padded_rows += column->now->counts[label];
  }
  for (int32_t label = 1; label < column->now->labels; label++) {
    if (!is_text_label(column, label)) continue;
    spellings->wanted = label_text(column, label);
    if (!task_tick(task, 16 + span_length(spellings->wanted))) return;
    int32_t known = spellings->folded.count;
    int32_t entry = hash_index_add(task, &spellings->folded, folded_hash(spellings->wanted),
                                   is_same_spelling, spellings);
    if (entry == NO_ENTRY) return;
    spellings->entry_of[label] = entry;
    if (entry == known ||
        spelling_weight(spellings, label) > spelling_weight(spellings, spellings->best[entry]))
      spellings->best[entry] = label;
  }
}

// Where most cells are padded, as in a file of fixed widths, the padding is no error.
static Cell right_spelling(const Spellings *spellings, int32_t best) {
  TextSpan text = label_text(spellings->column, best);
  if (spellings->padded_rows <= labelled_rows(spellings->column->now) / 2)
    text = trimmed_span(text);
  return (Cell){SQLITE_TEXT, (int)span_length(text), .bytes = text.next};
}

// As in a code of a letter or two, or in mmHg.
static bool case_may_matter(TextSpan text) {
  text = trimmed_span(text);
  if (span_length(text) <= 2) return true;
  return case_style(text) == MIXED_CASE && is_letter(*text.next) && !is_capital(*text.next);
}

// As in McCarthy, which is no slip for a commoner Mccarthy.
static bool has_inner_capital(TextSpan text) {
  for (const char *c = text.next; c + 1 < text.end; c++) {
    if (is_letter(c[0]) && !is_capital(c[0]) && is_capital(c[1])) return is_capital(*text.next);
  }
  return false;
}

// Returns whether it is a spelling of the other label, and no label of its own.
static bool list_variant(Task *task, const Spellings *spellings, LabelColumn *column, int32_t label,
                         int32_t best) {
  Finding finding = {.cause = CAUSE_SPELLING,
                     .confidence = 0.98,
                     .is_sure = spellings->may_be_sure,
                     .suggestion = right_spelling(spellings, best)};
  TextSpan text = label_text(column, label);
  if (cells_identical(finding.suggestion, column->cells[label])) return true;
  if (same_when_trimmed(text, label_text(column, best))) {
    list_label(task, column, label, finding, "The blanks around it set it apart from %s.",
               cell_text(finding.suggestion).text);
    return true;
  }
  double ratio = spelling_weight(spellings, best) / spelling_weight(spellings, label);
  if (case_may_matter(text) || case_may_matter(label_text(column, best))) {
    if (ratio < 2) return false;
    ratio = min_real(ratio, column->now->counts[best]) / MUCH_COMMONER;
  }
  bool has_evidence = column->now->counts[best] > 1 || case_style(text) != MIXED_CASE;
  finding.is_sure &= ratio >= MUCH_COMMONER && has_evidence && !has_inner_capital(text);
  if (!finding.is_sure) finding.confidence = 0.75;
  list_label(task, column, label, finding,
             "It differs only in case or spacing from %s, which is in %d of the rows.",
             cell_text(finding.suggestion).text, column->now->counts[best]);
  return true;
}

void check_variants(Task *task, LabelTable *table, LabelColumn *column) {
  (void)table;
  const double fewest_repeats =
      0.2; // between this and labels, as with the names of firms, all are doubts
  if (!column->column->has_levels || repeated_share(column->now) < fewest_repeats) return;
  int32_t labels = column->now->labels;
  Spellings spellings = {column, .may_be_sure = holds_labels(column),
                         .best = arena_alloc(task, labels, sizeof(int32_t)),
                         .entry_of = arena_alloc(task, labels, sizeof(int32_t))};
  int32_t *into = arena_alloc_zeroed(task, labels, sizeof *into);
  if (!into) return;
  gather_spellings(task, &spellings);
  for (int32_t label = 1; label < labels && task_tick(task, 16); label++) {
    if (!is_text_label(column, label)) continue;
    int32_t best = spellings.best[spellings.entry_of[label]];
    if (list_variant(task, &spellings, column, label, best) && best != label) into[label] = best;
  }
  for (int32_t label = 1; label < labels && task_ok(task); label++) {
    if (into[label] != NO_LABEL) mend_label(column, label, into[label]);
  }
  // Later checks suggest a label as it should be spelt.
  for (int32_t entry = 0; entry < spellings.folded.count && task_ok(task); entry++) {
    column->cells[spellings.best[entry]] = right_spelling(&spellings, spellings.best[entry]);
  }
  hash_index_end(&spellings.folded);
}
