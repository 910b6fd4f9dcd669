// Two ways to write what is probably one label: with other punctuation, as "St. Louis" and
// "St Louis" are, or as initials, as M is beside Male. Either may be meant, so these are doubts.
#include "checks/labels.h"
#include "text/characters.h"

// Bare labels are told apart by their hashes.
typedef struct {
  HashIndex index;
  struct BareLabel {
    uint64_t hash;
    int32_t commonest;   // of the labels that are written so
    int32_t in_full;     // a label that has it for its initials
    int32_t full_labels; // how many do
  } * entries;
  uint64_t wanted;
} BareLabels;

// 1.5 is not 15, and A- is not A.
static bool is_mere_punctuation(const Folded *text, int place) {
  int32_t c = text->characters[place];
  if (c <= 0 || c > 127 || !strchr(" .,-_'", c)) return false;
  if (place + 1 == text->length) return c != '-';
  return text->characters[place + 1] < '0' || text->characters[place + 1] > '9';
}

// For the small letters of Latin-1.
static int32_t without_accent(int32_t c) {
  static const char letters[] = "aaaaaa.ceeeeiiii.nooooo.ouuuuy.y";
  return c >= 0xE0 && c <= 0xFF && letters[c - 0xE0] != '.' ? letters[c - 0xE0] : c;
}

static uint64_t bare_hash(const Folded *text) {
  uint64_t hash = 0;
  for (int i = 0; i < text->length; i++) {
    if (!is_mere_punctuation(text, i))
      hash = hash_mix(hash ^ (uint32_t)without_accent(text->characters[i]));
  }
  return hash;
}

// That of the initials; 0 unless the text is words alone. One letter is short for a word only in a
// column of few labels.
static uint64_t initials_hash(const Folded *text, bool has_few_labels) {
  uint64_t hash = 0;
  int words = 0, letters = 0;
  for (int i = 0; i < text->length; i++) {
    if (is_mere_punctuation(text, i)) continue;
    if (!is_any_letter(text->characters[i])) return 0;
    letters++;
    if (i > 0 && is_any_letter(text->characters[i - 1])) continue;
    hash = hash_mix(hash ^ (uint32_t)text->characters[i]);
    words++;
  }
  bool has_initials = words == 1 ? has_few_labels && letters > 1 : letters > 3 * words;
  return has_initials ? hash : 0;
}

static bool is_wanted_bare_label(const void *context, int32_t entry) {
  const BareLabels *all = context;
  return all->entries[entry].hash == all->wanted;
}

// NULL for the hash 0, and on failure.
static struct BareLabel *bare_label(Task *task, BareLabels *all, uint64_t hash) {
  if (hash == 0) return NULL;
  all->wanted = hash;
  int32_t known = all->index.count;
  int32_t entry = hash_index_add(task, &all->index, hash, is_wanted_bare_label, all);
  if (entry == known) all->entries[entry] = (struct BareLabel){.hash = hash};
  return entry == NO_ENTRY ? NULL : &all->entries[entry];
}

// Whether two labels go with different things in a column that follows the labels, as La Rue and
// Larue do with their states.
static bool are_told_apart(const LabelTable *table, const LabelColumn *column, int32_t a,
                           int32_t b) {
  for (int other = 0; other < table->count; other++) {
    if (kappa_given(&table->associations, column->number, other) < 0.2) continue;
    const int32_t *of_row = table->now[other].of_row;
    int32_t with_a = of_row[column->first_row[a]], with_b = of_row[column->first_row[b]];
    if (with_a != with_b && with_a != NO_LABEL && with_b != NO_LABEL) return true;
  }
  return false;
}

static void list_synonym(Task *task, const LabelTable *table, LabelColumn *column, int32_t label,
                         int32_t commoner, double confidence, const char *difference) {
  bool is_about_as_rare = column->now->counts[label] >= column->now->counts[commoner] / 20;
  if (is_about_as_rare && are_told_apart(table, column, label, commoner)) return;
  Finding finding = {
      .cause = CAUSE_SPELLING, .confidence = confidence, .suggestion = column->cells[commoner]};
  list_label(task, column, label, finding, "It may be %s, which is in %d of the rows, %s.",
             cell_text(finding.suggestion).text, column->now->counts[commoner], difference);
}

// In capitals, BB is a code of its own beside B.
static bool is_capitals_code(TextSpan text) {
  for (const char *c = text.next; c < text.end; c++) {
    if (!is_capital(*c)) return false;
  }
  return text.end - text.next < 4;
}

static void gather_bare_labels(Task *task, LabelColumn *column, BareLabels *all) {
  enum { FEW_LABELS = 10 };
  const int32_t *counts = column->now->counts;
  int32_t used = 0;
  for (int32_t label = 1; label < column->now->labels; label++) used += counts[label] > 0;
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 64); label++) {
    if (counts[label] == 0) continue;
    Folded text;
    fold_text(label_text(column, label), &text);
    struct BareLabel *bare = bare_label(task, all, bare_hash(&text));
    if (bare && (!bare->commonest || counts[label] > counts[bare->commonest]))
      bare->commonest = label;
    if (is_capitals_code(label_text(column, label))) continue;
    struct BareLabel *initials = bare_label(task, all, initials_hash(&text, used <= FEW_LABELS));
    if (!initials) continue;
    initials->in_full = label;
    initials->full_labels++;
  }
}

void check_synonyms(Task *task, LabelTable *table, LabelColumn *column) {
  if (!column->column->has_levels || !holds_labels(column)) return;
  const int32_t *counts = column->now->counts;
  BareLabels all = {.entries =
                        arena_alloc(task, 2 * (int64_t)column->now->labels, sizeof *all.entries)};
  if (all.entries) gather_bare_labels(task, column, &all);
  for (int32_t label = 1; label < column->now->labels && task_tick(task, 64); label++) {
    if (counts[label] == 0) continue;
    Folded text;
    fold_text(label_text(column, label), &text);
    const struct BareLabel *bare = bare_label(task, &all, bare_hash(&text));
    if (!bare) continue;
    if (!same_when_folded(label_text(column, label), label_text(column, bare->commonest))) {
      list_synonym(task, table, column, label, bare->commonest, 0.8,
                   "with other punctuation or accents");
    } else if (bare->full_labels == 1 && counts[label] <= counts[bare->in_full] / 3) {
      list_synonym(task, table, column, label, bare->in_full, 0.6, "cut to its initials");
    } else if (bare->full_labels == 1 && counts[bare->in_full] <= counts[label] / 3) {
      list_synonym(task, table, column, bare->in_full, label, 0.6, "written in full");
    }
  }
  hash_index_end(&all.index);
}
