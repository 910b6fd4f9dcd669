// A label that differs from that of the other rows with the same label in another column.
#include "checks/labels.h"
#include "stats/labels/dependency.h"

typedef struct {
  LabelTable *table;
  LabelColumn *subject;
  Witnesses witnesses;
  Dependency dependencies[MOST_WITNESSES]; // zeroed for a witness that does not determine it
} Determinants;

static const LabelGroup *group_of_row(const Determinants *all, int k, int32_t row) {
  return &all->dependencies[k].groups[all->witnesses.items[k].column->of_row[row]];
}

static bool has_majority(const LabelGroup *group) {
  return group->usual_rows >= 2 && group->usual_rows > group->rows / 2;
}

// Where blanks are commoner than this, they have a meaning.
static const double MOST_STRAY_BLANKS = 0.1;

static double blank_share(const Categorical *column) {
  return (double)column->counts[NO_LABEL] / column->rows;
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
    if (!all->dependencies[k].groups) continue;
    const LabelGroup *group = group_of_row(all, k, row);
    if (!has_majority(group) || group->usual == all->subject->now->of_row[row]) continue;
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
static Testimony hear_peers(const Determinants *all, int chief, int32_t row, int32_t usual) {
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

// A row whose label is not that of its group.
typedef struct {
  int32_t row;
  int chief;
  const LabelGroup *group;
  double chance; // that the row holds an error
  double blame; // that the error is in the subject, and not in the cell that gave the row its group
  bool is_inexplicable; // as a true exception
} Conflict;

// Whether the dependency is enough to show a row wrong. It is not if it may be a mere tendency, as
// between two dates, or if the row comes first or last in its group: the customer may have moved.
static bool breaks_law(const Determinants *all, int chief, int32_t row) {
  const LabelColumn *grouping = &all->table->columns[all->witnesses.items[chief].number];
  if (grouping->first_row[grouping->now->of_row[row]] == row ||
      grouping->next_row[row] == NO_MORE_ROWS)
    return false;
  const Dependency *dependency = &all->dependencies[chief];
  return dependency->has_credible_rate ||
         (dependency->law_bits >= 10 && !all->subject->column->has_times);
}

static Conflict weigh_conflict(const Determinants *all, int chief, int32_t row) {
  Conflict conflict = {row, chief, .group = group_of_row(all, chief, row)};
  Testimony others = hear_others(all, chief, row, conflict.group->usual);
  Testimony peers = hear_peers(all, chief, row, conflict.group->usual);
  double support = max_real(others.bits_for, peers.bits_for);
  double doubt = min_real(others.bits_against, peers.bits_against);
  int32_t label = all->subject->now->of_row[row];
  const double damage_bits = 5;
  bool is_damaged = label == NO_LABEL || all->subject->listed_as[label] == CAUSE_UNREADABLE;
  conflict.blame = chance_of_bits((is_damaged ? damage_bits : 1) + support + 2 * doubt);
  double bits = is_damaged && label != NO_LABEL ? damage_bits : bits_against_label(all, chief, row);
  conflict.chance = chance_of_conflict(all, chief, conflict.group, bits);
  // Where two columns mostly say the same, as a class before and after a sale, a difference is
  // news.
  const LabelColumn *grouping = &all->table->columns[all->witnesses.items[chief].number];
  bool is_echo = cells_identical(grouping->cells[grouping->now->of_row[row]],
                                 all->subject->cells[conflict.group->usual]);
  conflict.is_inexplicable = !is_echo && (bits >= 2 || breaks_law(all, chief, row));
  return conflict;
}

// A placeholder gets the label of a group that is of one mind. A blank is only listed.
static void weigh_fill(const LabelColumn *subject, const Conflict *conflict, Finding *finding) {
  double odds_of_meaning = pow(blank_share(subject->now) / MOST_STRAY_BLANKS, 4);
  double chance = conflict->chance * conflict->blame / (1 + odds_of_meaning);
  finding->is_sure = subject->listed_as[subject->written[conflict->row]] != NOT_LISTED &&
                     chance >= 0.9 && conflict->group->usual_rows == conflict->group->rows;
  finding->confidence = finding->is_sure ? 0.99 : min_real(chance, 0.9);
}

static void list_conflict(Task *task, const Determinants *all, const Conflict *conflict) {
  const LabelColumn *subject = all->subject;
  const LabelGroup *group = conflict->group;
  int32_t row = conflict->row;
  Finding finding = {row, subject->number, CAUSE_DEPENDENCY,
                     .suggestion = subject->cells[group->usual]};
  if (subject->now->of_row[row] == NO_LABEL) {
    weigh_fill(subject, conflict, &finding);
    if (finding.confidence < 0.5) return;
  } else {
    finding.confidence = min_real(conflict->chance * conflict->blame, 0.99);
    // A likely error is listed even if it could as well be in the other cell.
    if (finding.confidence < 0.5 && (conflict->chance < 0.7 || conflict->blame < 0.5)) return;
    finding.is_sure = conflict->is_inexplicable && finding.confidence >= 0.95;
  }
  const Column *grouping = all->table->columns[all->witnesses.items[conflict->chief].number].column;
  CellCursor cursor = {0};
  add_finding(task, subject->findings, finding, "Of the %d rows with %s %s, %d have %s.",
              group->rows + (subject->now->of_row[row] == NO_LABEL), grouping->name,
              cell_text(column_cell(grouping, row, &cursor)).text, group->usual_rows,
              cell_text(finding.suggestion).text);
}

// Slips fall at random. Conflicts that fill nearly all the rows with some label follow a rule.
static void excuse_regular_conflicts(Task *task, const Categorical *other, Conflict *conflicts,
                                     int32_t count) {
  ArenaMark mark = arena_mark(task);
  int32_t *with_label = arena_alloc_zeroed(task, other->labels, sizeof *with_label);
  if (!with_label) return;
  task_tick(task, other->labels / 16 + count);
  for (int32_t i = 0; i < count; i++) with_label[other->of_row[conflicts[i].row]]++;
  for (int32_t i = 0; i < count; i++) {
    int32_t label = other->of_row[conflicts[i].row];
    if (with_label[label] >= 3 && with_label[label] >= 0.75 * other->counts[label])
      conflicts[i].chance = 0;
  }
  arena_release(task, mark);
}

static void check_against_groups(Task *task, const Determinants *all) {
  const LabelColumn *subject = all->subject;
  Conflict *conflicts = NULL;
  int64_t capacity = 0;
  int32_t count = 0;
  for (int32_t row = 0; row < subject->now->rows && task_tick(task, 8); row++) {
    if (subject->now->of_row[row] == NO_LABEL && blank_share(subject->now) > MOST_STRAY_BLANKS)
      continue;
    int chief = chief_accuser(all, row);
    if (chief < 0 || group_of_row(all, chief, row)->usual == subject->written[row]) continue;
    Conflict *grown = task_reserve(task, conflicts, &capacity, count + 1, sizeof *conflicts);
    if (grown) conflicts = grown;
    if (grown && task_tick(task, 16 * (int64_t)all->table->count))
      conflicts[count++] = weigh_conflict(all, chief, row);
  }
  for (int i = 0; i < all->table->count && count > 0; i++) {
    if (i != subject->number) excuse_regular_conflicts(task, &all->table->now[i], conflicts, count);
  }
  for (int32_t i = 0; i < count && task_tick(task, 64); i++)
    list_conflict(task, all, &conflicts[i]);
  sqlite3_free(conflicts);
}

// The commonest id, if its rows have nothing in common though other ids settle the subject, is a
// default that was left in place: the postcode of the shop, for each customer who gave none.
static void check_for_defaults(Task *task, const Determinants *all, int k) {
  enum { FEWEST_ROWS = 10 };
  const Dependency *dependency = &all->dependencies[k];
  LabelColumn *grouping = &all->table->columns[all->witnesses.items[k].number];
  if (!dependency->groups || dependency->pure_share < 0.9 || grouping->column->kind != KIND_ID)
    return;
  const LabelGroup *largest = dependency->groups;
  for (int32_t label = 1; label < grouping->now->labels; label++) {
    if (dependency->groups[label].rows > largest->rows) largest = &dependency->groups[label];
  }
  if (largest->rows < FEWEST_ROWS || largest->usual_rows > largest->rows / 3) return;
  list_label(task, grouping, (int32_t)(largest - dependency->groups),
             (Finding){.cause = CAUSE_MISSING_CODE, .confidence = 0.7},
             "It may be a default: other values go with one %s each, but no more than %d of its "
             "%d rows agree.",
             all->subject->column->name, largest->usual_rows, largest->rows);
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
    check_for_defaults(task, &all, k);
  }
  check_against_groups(task, &all);
  witnesses_end(&all.witnesses);
}
