// A label that differs from that of the other rows with the same label in another column.
#include "checks/labels.h"
#include "stats/labels/dependency.h"

typedef struct {
  const LabelTable *table;
  LabelColumn *subject;
  Witnesses witnesses;
  Dependency dependencies[MOST_WITNESSES]; // zeroed for a witness that does not determine it
} Determinants;

// The group of a row under one witness, if most of it has one label.
static const LabelGroup *settled_group(const Determinants *all, int k, int32_t row) {
  if (!all->dependencies[k].groups) return NULL;
  const LabelGroup *group =
      &all->dependencies[k].groups[all->witnesses.items[k].column->of_row[row]];
  return group->usual_rows >= 2 && group->usual_rows > group->rows / 2 ? group : NULL;
}

// That a row which differs from its group holds an error, given bits of other evidence for that.
static double chance_of_conflict(const Determinants *all, int k, const LabelGroup *group,
                                 double bits) {
  return chance_of_bits(group->pure_bits + bits) *
         chance_of_bits(all->dependencies[k].law_bits + bits);
}

// Of the witnesses whose group has another label than the row, the most credible; or -1.
static int chief_accuser(const Determinants *all, int32_t row) {
  int chief = -1;
  double greatest = 0.1;
  for (int k = 0; k < all->witnesses.count; k++) {
    const LabelGroup *group = settled_group(all, k, row);
    if (!group || group->usual == all->subject->now->of_row[row]) continue;
    double chance = chance_of_conflict(all, k, group, 0);
    if (chance <= greatest) continue;
    chief = k;
    greatest = chance;
  }
  return chief;
}

// A true exception would still agree with what its own label determines.
static double bits_against_label(const Determinants *all, int chief, int32_t row) {
  int32_t label = all->subject->now->of_row[row];
  double bits = 0;
  for (int k = 0; k < all->witnesses.count && label != NO_LABEL; k++) {
    const Witness *witness = &all->witnesses.items[k];
    if (k != chief && witness->is_predicted >= 0.5)
      bits = max_real(bits, -witness_bits(witness, row, label, 1));
  }
  return bits * min_real(1, exp2(all->dependencies[chief].law_bits - 2));
}

// What the other witnesses say for the group's label, against the row's own.
static Testimony hear_others(const Determinants *all, int chief, int32_t row, int32_t usual) {
  int32_t label = all->subject->now->of_row[row];
  Testimony testimony = {0};
  for (int k = 0; k < all->witnesses.count; k++) {
    const Witness *witness = &all->witnesses.items[k];
    if (k == chief) continue;
    double bits = witness_bits(witness, row, usual, label != NO_LABEL);
    hear_witness(&testimony,
                 label == NO_LABEL ? bits : bits - witness_bits(witness, row, label, 1));
  }
  return testimony;
}

// Whether a row has the label of its group in the other columns that the group determines. If not,
// it is the group that is wrong, or the row is another thing of the same name.
static Testimony hear_peer(const Determinants *all, int chief, int32_t row, int32_t usual) {
  const Associations *associations = &all->table->associations;
  int number = all->witnesses.items[chief].number;
  const LabelColumn *grouping = &all->table->columns[number];
  enum { PEERS = 4, MOST_STEPS = 64 };
  int32_t peers[PEERS], count = 0, peer = grouping->first_row[grouping->now->of_row[row]];
  for (int step = 0; step < MOST_STEPS && peer != NO_MORE_ROWS && count < PEERS; step++) {
    if (all->subject->now->of_row[peer] == usual) peers[count++] = peer;
    peer = grouping->next_row[peer];
  }
  Testimony testimony = {0};
  for (int other = 0; other < associations->count; other++) {
    double kappa = kappa_given(associations, number, other);
    const Categorical *column = &associations->columns[other];
    if (other == all->subject->number || kappa < 0.5 || column->of_row[row] == NO_LABEL) continue;
    int alike = 0, labelled = 0;
    for (int i = 0; i < count; i++) {
      alike += column->of_row[peers[i]] == column->of_row[row];
      labelled += column->of_row[peers[i]] != NO_LABEL;
    }
    if (labelled == 0) continue;
    double share = label_share(column, column->of_row[row]);
    hear_witness(&testimony, log2(kappa * alike / labelled / share + 1 - kappa));
  }
  return testimony;
}

static void check_row(Task *task, const Determinants *all, int32_t row) {
  int chief = chief_accuser(all, row);
  if (chief < 0) return;
  const LabelColumn *subject = all->subject;
  const LabelGroup *group = settled_group(all, chief, row);
  if (group->usual == subject->written[row] || !task_tick(task, 16 * all->table->count)) return;
  Testimony others = hear_others(all, chief, row, group->usual);
  Testimony peer = hear_peer(all, chief, row, group->usual);
  bool is_missing_now = subject->now->of_row[row] == NO_LABEL;
  double support = max_real(others.bits_for, peer.bits_for);
  double doubt = min_real(others.bits_against, peer.bits_against);
  // Without another witness, the wrong cell may as well be the one that put the row in the group.
  double blame = chance_of_bits((is_missing_now ? 5 : 1) + support + 2 * doubt);
  double conflict = chance_of_conflict(all, chief, group, bits_against_label(all, chief, row));
  double chance = conflict * blame;
  bool is_blank = subject->written[row] == NO_LABEL || is_missing(subject->column->values[row]);
  if (is_blank) { // where blanks are common, they have a meaning
    const double even_share = 0.1;
    chance /= 1 + pow(subject->now->counts[NO_LABEL] / (even_share * subject->now->rows), 2);
  }
  if (chance < 0.5) return;
  Finding finding = {row,
                     subject->number,
                     CAUSE_DEPENDENCY,
                     min_real(chance, 0.99),
                     .is_sure = !is_blank && chance >= 0.95,
                     .suggestion = subject->cells[group->usual]};
  const Column *grouping = all->table->columns[all->witnesses.items[chief].number].column;
  add_finding(task, subject->findings, finding, "Of the %d rows with %s %s, %d have %s.",
              group->rows + is_missing_now, grouping->name,
              cell_text(column_cell(grouping, row)).text, group->usual_rows,
              cell_text(finding.suggestion).text);
}

void check_dependencies(Task *task, LabelTable *table, LabelColumn *column) {
  const double least_kappa = 0.4;
  if (column->column->kind == KIND_MEASUREMENT) return;
  Determinants all = {table, column, .witnesses = {0}};
  bool is_determined = false;
  for (int i = 0; i < table->count; i++) {
    is_determined |= kappa_given(&table->associations, i, column->number) >= least_kappa;
  }
  if (!is_determined) return;
  call_witnesses(task, &table->associations, column->number, &all.witnesses);
  for (int k = 0; k < all.witnesses.count && task_ok(task); k++) {
    const Witness *witness = &all.witnesses.items[k];
    if (witness->predicts >= least_kappa)
      all.dependencies[k] = fit_dependency(task, witness, table->damaged_share);
  }
  for (int32_t row = 0; row < column->now->rows && task_tick(task, 8); row++) {
    if (column_state(column->column, row) != STATE_TOTAL) check_row(task, &all, row);
  }
  witnesses_end(&all.witnesses);
}
