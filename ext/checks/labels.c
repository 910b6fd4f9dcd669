#include "checks/labels.h"

static bool is_blank_cell(Cell cell) {
  if (cell.type != SQLITE_TEXT) return cell.type == SQLITE_NULL;
  TextSpan text = trimmed_span((TextSpan){cell.bytes, cell.bytes + cell.length});
  return text.next == text.end;
}

// The column's own levels come first.
static int32_t label_of_row(Task *task, LabelColumn *labels, int32_t row, CellCursor *cursor) {
  const Column *column = labels->column;
  double value = column->values[row];
  CellState state = value_state(value);
  if (state == STATE_GOOD && column->has_levels) return 1 + (int32_t)value;
  if (state == STATE_CODE || state == STATE_TOTAL) return NO_LABEL;
  bool is_measured = state == STATE_GOOD && column->kind == KIND_MEASUREMENT;
  Cell cell = is_measured ? real_cell(value) : column_cell(column, row, cursor);
  if (is_blank_cell(cell)) return NO_LABEL;
  return 1 + (int32_t)column->levels.count + cell_set_add(task, &labels->others, &cell);
}

static void number_labels(Task *task, LabelColumn *labels, int32_t rows) {
  const CellSet *levels = &labels->column->levels;
  CellCursor cursor = {0};
  labels->written = arena_alloc(task, rows, sizeof(int32_t));
  for (int32_t row = 0; row < rows && task_tick(task, 8); row++) {
    labels->written[row] = label_of_row(task, labels, row, &cursor);
  }
  int32_t count = (int32_t)(1 + levels->count + labels->others.count);
  Categorical *now = labels->now;
  *now = (Categorical){rows, count, arena_alloc(task, rows, sizeof(int32_t)),
                       arena_alloc_zeroed(task, count, sizeof(int32_t))};
  labels->cells = arena_alloc(task, count, sizeof(Cell));
  labels->first_row = arena_alloc(task, count, sizeof(int32_t));
  labels->listed_as = arena_alloc(task, count, sizeof(int8_t));
  labels->next_row = arena_alloc(task, rows, sizeof(int32_t));
  if (!task_tick(task, rows)) return;
  for (int32_t label = 0; label < count; label++) {
    labels->first_row[label] = NO_MORE_ROWS;
    labels->listed_as[label] = NOT_LISTED;
    labels->cells[label] = label == NO_LABEL ? NULL_CELL
                           : label <= levels->count
                               ? *cell_set_tuple(levels, label - 1)
                               : *cell_set_tuple(&labels->others, label - 1 - levels->count);
  }
  for (int32_t row = rows - 1; row >= 0; row--) {
    int32_t label = now->of_row[row] = labels->written[row];
    now->counts[label]++;
    labels->next_row[row] = labels->first_row[label];
    labels->first_row[label] = row;
  }
}

void list_label(Task *task, LabelColumn *column, int32_t label, Finding finding, const char *reason,
                ...) {
  va_list arguments;
  va_start(arguments, reason);
  char *sentence = task_require(task, sqlite3_vmprintf(reason, arguments));
  va_end(arguments);
  column->listed_as[label] = (int8_t)finding.cause;
  finding.column = column->number;
  finding.row = column->first_row[label];
  for (; finding.row != NO_MORE_ROWS && task_tick(task, 64);
       finding.row = column->next_row[finding.row]) {
    add_finding(task, column->findings, finding, "%s", sentence);
  }
  sqlite3_free(sentence);
}

void mend_label(LabelColumn *column, int32_t label, int32_t into) {
  assert(label != into && column->now->counts[label] > 0);
  int32_t last = NO_MORE_ROWS;
  for (int32_t row = column->first_row[label]; row != NO_MORE_ROWS; row = column->next_row[row]) {
    column->now->of_row[row] = into;
    last = row;
  }
  // After the other label's first row, which goes on standing for it.
  int32_t head = column->first_row[into];
  int32_t *link = head == NO_MORE_ROWS ? &column->first_row[into] : &column->next_row[head];
  column->next_row[last] = *link;
  *link = column->first_row[label];
  column->first_row[label] = NO_MORE_ROWS;
  column->now->counts[into] += column->now->counts[label];
  column->now->counts[label] = 0;
}

static void check_each_column(Task *task, LabelTable *table, LabelCheck *check) {
  for (int i = 0; i < table->count && task_ok(task); i++) {
    ArenaMark mark = arena_mark(task);
    if (labelled_rows(&table->now[i]) > 0) check(task, table, &table->columns[i]);
    arena_release(task, mark);
  }
}

static double damaged_share(Task *task, const LabelTable *table) {
  int64_t mended = 0, cells = 1;
  for (int i = 0; i < table->count && task_tick(task, table->data->rows); i++) {
    const LabelColumn *column = &table->columns[i];
    if (!holds_labels(column)) continue;
    for (int32_t row = 0; row < column->now->rows; row++) {
      int32_t label = column->now->of_row[row];
      mended += label != column->written[row] && label != NO_LABEL;
    }
    cells += labelled_rows(column->now);
  }
  return (double)mended / (double)cells;
}

void check_labels(Task *task, Inspection *inspection) {
  ArenaMark mark = arena_mark(task);
  LabelTable table = {inspection->data, .findings = &inspection->findings};
  table.columns = arena_alloc(task, inspection->columns.count, sizeof *table.columns);
  table.now = arena_alloc(task, inspection->columns.count, sizeof *table.now);
  for (int i = 0; i < inspection->columns.count && task_ok(task); i++) {
    table.columns[table.count++] =
        (LabelColumn){inspection->columns.columns[i], i, &table.now[i], .others = {.width = 1},
                      .findings = table.findings};
    number_labels(task, &table.columns[i], (int32_t)table.data->rows);
    table.has_blanks |=
        task_ok(task) && table.now[i].counts[NO_LABEL] > table.columns[i].column->tally.totals +
                                                             table.columns[i].column->tally.codes;
  }
  if (task_ok(task)) check_duplicates(task, &table);
  check_each_column(task, &table, check_placeholders);
  check_each_column(task, &table, check_variants);
  table.associations = measure_associations(task, table.now, table.count);
  check_each_column(task, &table, check_typos);
  check_each_column(task, &table, check_synonyms);
  check_each_column(task, &table, check_dates);
  check_each_column(task, &table, check_shapes);
  table.associations = measure_associations(task, table.now, table.count);
  table.damaged_share = damaged_share(task, &table);
  check_each_column(task, &table, check_dependencies);
  for (int i = 0; i < table.count; i++) cell_set_end(&table.columns[i].others);
  arena_release(task, mark);
}
