// Labels that are mistyped copies of commoner ones.
#include "stats/labels/typos.h"

#include "checks/labels.h"
#include "sql/time_reader.h"

enum { MANY_SLIPS = 8 };

// Likeness alone is never enough to change a label: Austria is not a slip for Australia.
static void list_typo(Task *task, const LabelTable *table, LabelColumn *column, Typo typo) {
  bool is_witnessed = typo.witness >= 0;
  bool is_one_of_many = typo.is_plain && typo.other_slips >= MANY_SLIPS;
  Finding finding = {.cause = CAUSE_SPELLING,
                     .confidence = min_real(typo.chance, 0.99),
                     .is_sure = (is_witnessed || is_one_of_many) && !typo.may_be_right &&
                                typo.chance_meant >= 0.95,
                     .suggestion = column->cells[typo.meant]};
  char *more = is_witnessed ? sqlite3_mprintf(", among them those with the same %s",
                                              table->columns[typo.witness].column->name)
               : is_one_of_many
                   ? sqlite3_mprintf("; the column has about %d other such slips", typo.other_slips)
                   : sqlite3_mprintf("");
  if (task_require(task, more)) {
    list_label(task, column, typo.label, finding,
               "It looks like a slip for %s, which %d rows have%s.",
               cell_text(finding.suggestion).text, column->now->counts[typo.meant], more);
  }
  sqlite3_free(more);
}

void check_typos(Task *task, LabelTable *table, LabelColumn *column) {
  bool has_times = column->column->has_times;
  if (has_times ? column->column->tally.unreadable == 0 : !column->column->has_levels) return;
  if (!holds_labels(column)) return;
  int32_t labels = column->now->labels;
  TextSpan *texts = arena_alloc(task, labels, sizeof *texts);
  bool *is_sound = arena_alloc(task, labels, sizeof *is_sound);
  for (int32_t label = 0; label < labels && task_tick(task, 16); label++) {
    texts[label] = label_text(column, label);
    is_sound[label] = has_times && is_a_time(cell_time(column->cells[label]));
  }
  Typos typos = find_typos(task, &table->associations, column->number, texts, is_sound);
  for (int32_t i = 0; i < typos.count; i++) {
    if (has_times && !is_sound[typos.items[i].meant]) typos.items[i].meant = NO_LABEL;
    if (typos.items[i].meant != NO_LABEL) list_typo(task, table, column, typos.items[i]);
  }
  for (int32_t i = 0; i < typos.count && task_ok(task); i++) {
    Typo typo = typos.items[i];
    if (typo.meant != NO_LABEL && typo.chance_meant >= 0.9)
      mend_label(column, typo.label, typo.meant);
  }
}
