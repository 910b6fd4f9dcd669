// What a profile says of single cells and of repeated rows. It is taken as true, so it also
// overrules what the other checks have found.
#include "checks/checks.h"
#include "text/slips.h"

// An unknown label this near to an allowed one is probably a typo.
#define TYPO_CONFIDENCE 0.9
#define UNKNOWN_LABEL_CONFIDENCE 0.5

static bool is_label_allowed(const Column *column, Cell label) {
  return find_stated_value(&column->stated->allowed, label, NAN) != NO_ENTRY;
}

static bool has_closed_labels(const Column *column) {
  return column->has_levels && column->kind != KIND_ID && column->stated->allowed.keys.count > 0;
}

// A lone bound says nothing of a value that is far out on the other side.
static bool is_settled_by_bounds(const Column *column, int32_t row) {
  const ColumnProfile *stated = column->stated;
  bool has_both = !isnan(stated->low) && !isnan(stated->high);
  return has_both || is_out_of_bounds(stated, column->values[row]);
}

static bool is_suggestion_refused(const Column *column, Cell suggestion) {
  if (suggestion.type == SQLITE_NULL || column->has_times) return false;
  if (column->has_levels) return has_closed_labels(column) && !is_label_allowed(column, suggestion);
  return is_out_of_bounds(column->stated, cell_number(suggestion, column->notation.mark).number);
}

static bool is_overruled(const Column *column, const Finding *finding) {
  // That a label is allowed says nothing of the row that it stands in.
  if (is_allowed_cell(column, finding->row)) return finding->cause != CAUSE_DEPENDENCY;
  double x = column->values[finding->row];
  bool is_odd_code =
      finding->cause == CAUSE_MISSING_CODE && column->kind == KIND_MEASUREMENT && x != 0;
  if (is_odd_code && x >= column->stated->low && x <= column->stated->high) return true;
  if (finding->cause == CAUSE_EXTREME && is_settled_by_bounds(column, finding->row)) return true;
  return is_suggestion_refused(column, finding->suggestion);
}

static void overrule_findings(Task *task, Inspection *inspection) {
  Findings *findings = &inspection->findings;
  int64_t kept = 0;
  for (int64_t i = 0; i < findings->count && task_tick(task, 16); i++) {
    Finding *finding = &findings->items[i];
    if (finding->row != EVERY_ROW && finding->column != EVERY_COLUMN) {
      const Column *column = inspection->columns.columns[finding->column];
      if (is_overruled(column, finding)) continue;
      finding->is_sure &= !is_allowed_cell(column, finding->row);
    }
    findings->items[kept++] = *finding;
  }
  findings->count = kept;
}

static bool has_only_gaps(const Inspection *inspection, int32_t row) {
  const Dataset *data = inspection->data;
  for (int i = 0; i < inspection->columns.count; i++) {
    const Column *column = inspection->columns.columns[i];
    bool is_rowid = data->source.columns[column->index].is_rowid;
    if (column_state(column, row) != STATE_MISSING && !is_rowid) return false;
  }
  return inspection->columns.count > 1;
}

static void list_gaps_by_profile(Task *task, Inspection *inspection, int number) {
  const Column *column = inspection->columns.columns[number];
  const ColumnProfile *stated = column->stated;
  if (column->tally.missing == 0 || (stated->missing.count == 0 && !stated->is_required)) return;
  CellCursor cursor = {0};
  for (int32_t row = 0; row < inspection->data->rows && task_tick(task, 1); row++) {
    if (column_state(column, row) != STATE_MISSING) continue;
    Cell cell = column_cell(column, row, &cursor);
    ParsedNumber parsed;
    cell_quantity(cell, column->notation.mark, &parsed);
    if (is_listed_missing(&stated->missing, cell, parsed.number)) {
      add_finding(task, &inspection->findings,
                  (Finding){row, number, CAUSE_MISSING_CODE, 1, .is_sure = true},
                  "The profile says that %s means missing here.", cell_text(cell).text);
    } else if (stated->is_required && !has_only_gaps(inspection, row)) {
      add_finding(task, &inspection->findings,
                  (Finding){row, number, CAUSE_MISSING, .confidence = 1},
                  "The profile requires a value.");
    }
  }
}

// Among numbers, the text '3.6' of a profile that has been through a file is a number again.
static Cell alias_target(const Dataset *data, const Column *column, int32_t entry) {
  Cell target = *cell_set_tuple(&data->profile.targets, column->stated->aliases.becomes[entry]);
  if (column->kind != KIND_MEASUREMENT) return target;
  ParsedNumber parsed = cell_number(target, MARK_ANY);
  if (parsed.status != NUMBER_OK || parsed.unit.kind) return target;
  return parsed.is_integer ? integer_cell(parsed.integer) : real_cell(parsed.number);
}

static void list_aliases(Task *task, Inspection *inspection, int number) {
  const Column *column = inspection->columns.columns[number];
  if (column->stated->aliases.keys.count == 0) return;
  CellCursor cursor = {0};
  for (int32_t row = 0; row < inspection->data->rows && task_tick(task, 16); row++) {
    int32_t entry = find_stated_cell(&column->stated->aliases, column, row);
    if (entry == NO_ENTRY || column_state(column, row) == STATE_TOTAL) continue;
    Cell target = alias_target(inspection->data, column, entry);
    if (cells_identical(target, column_cell(column, row, &cursor))) continue;
    add_finding(task, &inspection->findings,
                (Finding){row, number, CAUSE_SPELLING, 1, true, .suggestion = target},
                "The profile says that it always becomes %s.", cell_text(target).text);
  }
}

static TextSpan span_of_cell(Cell cell) { return (TextSpan){cell.bytes, cell.bytes + cell.length}; }

// What the profile makes of a label that it does not allow: one of its own but for case or spacing,
// perhaps one of them with a typo, or neither.
static Finding nearest_allowed(Task *task, const CellSet *allowed, Cell label) {
  Finding found = {.cause = CAUSE_RULE, .confidence = UNKNOWN_LABEL_CONFIDENCE};
  if (label.type != SQLITE_TEXT) return found;
  Folded typed, meant;
  fold_text(span_of_cell(label), &typed);
  int same = 0;
  for (int64_t i = 0; i < allowed->count && task_tick(task, 64 + label.length); i++) {
    Cell other = *cell_set_tuple(allowed, i);
    if (other.type != SQLITE_TEXT) continue;
    if (same_when_folded(span_of_cell(label), span_of_cell(other))) {
      found = (Finding){.cause = CAUSE_SPELLING, 0.99, ++same == 1, other};
    } else if (same == 0 && typed.length > 3) {
      fold_text(span_of_cell(other), &meant);
      if (meant.length == 0 || meant.length > typed.length + 1 || typed.length > meant.length + 1)
        continue;
      Slip slip = slip_between(&meant, &typed);
      if (slip.is_single && !slip.is_numbering)
        found = (Finding){.cause = CAUSE_SPELLING, TYPO_CONFIDENCE, false, other};
    }
  }
  return found;
}

static void list_other_labels(Task *task, Inspection *inspection, int number) {
  const Column *column = inspection->columns.columns[number];
  if (!has_closed_labels(column)) return;
  ArenaMark mark = arena_mark(task);
  Finding *by_level = arena_alloc_zeroed(task, column->levels.count, sizeof *by_level);
  for (int64_t level = 0; level < column->levels.count && task_tick(task, 16); level++) {
    Cell label = column_level(column, (double)level);
    if (!is_label_allowed(column, label))
      by_level[level] = nearest_allowed(task, &column->stated->allowed.keys, label);
  }
  for (int32_t row = 0; row < inspection->data->rows && task_tick(task, 1); row++) {
    if (column_state(column, row) != STATE_GOOD) continue;
    Finding finding = by_level[(int64_t)column->values[row]];
    if (finding.confidence == 0) continue;
    finding.row = row;
    finding.column = number;
    add_finding(task, &inspection->findings, finding,
                finding.cause == CAUSE_RULE ? "It is not among the labels that the profile allows."
                                            : "The profile does not allow it, but allows %s.",
                cell_text(finding.suggestion.type ? finding.suggestion : NULL_CELL).text);
  }
  arena_release(task, mark);
}

// False if the row has a blank among the columns. Levels and times compare as their numbers do.
static bool tuple_of_row(const Column *const *columns, int count, int32_t row, Cell *tuple) {
  CellCursor cursor = {0};
  for (int i = 0; i < count; i++) {
    CellState state = column_state(columns[i], row);
    if (state != STATE_GOOD && state != STATE_UNREADABLE) return false;
    tuple[i] = state == STATE_GOOD ? real_cell(columns[i]->values[row])
                                   : column_cell(columns[i], row, &cursor);
  }
  return true;
}

static void list_repeats(Task *task, Inspection *inspection, ColumnList list) {
  const Dataset *data = inspection->data;
  const Column *columns[MAX_TUPLE_WIDTH];
  for (int i = 0; i < list.count; i++) {
    int number = checked_number(inspection, list.columns[i]);
    if (number == NO_COLUMN) return;
    columns[i] = inspection->columns.columns[number];
  }
  ArenaMark mark = arena_mark(task);
  int32_t *first_row = arena_alloc(task, data->rows, sizeof *first_row);
  CellSet seen = {.width = list.count};
  Cell tuple[MAX_TUPLE_WIDTH];
  for (int32_t row = 0; list.count > 0 && row < data->rows && task_tick(task, 32); row++) {
    if (!tuple_of_row(columns, list.count, row, tuple)) continue;
    int64_t known = seen.count;
    int32_t entry = cell_set_add(task, &seen, tuple);
    if (entry == known) first_row[entry] = row;
    if (entry == known || entry == NO_ENTRY) continue;
    add_finding(task, &inspection->findings,
                (Finding){row, EVERY_COLUMN, CAUSE_DUPLICATE, .confidence = 1},
                "It repeats row %s in %s%s, which the profile forbids.",
                dataset_row_name(data, first_row[entry]).text, columns[0]->name,
                list.count > 1 ? " and the other unique columns" : "");
  }
  cell_set_end(&seen);
  arena_release(task, mark);
}

void check_profile(Task *task, Inspection *inspection) {
  const Profile *profile = &inspection->data->profile;
  if (!profile->is_given) return;
  overrule_findings(task, inspection);
  for (int number = 0; number < inspection->columns.count && task_ok(task); number++) {
    list_gaps_by_profile(task, inspection, number);
    list_aliases(task, inspection, number);
    list_other_labels(task, inspection, number);
  }
  for (int i = 0; i < profile->unique_count; i++)
    list_repeats(task, inspection, profile->uniques[i]);
}
