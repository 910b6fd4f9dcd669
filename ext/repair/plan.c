#include "repair/plan.h"

#include "dataset/column_lists.h"
#include "dataset/row_check.h"
#include "sql/cell_tuple.h"
#include "sql/statement.h"

enum {
  PLAN_ROW_ID,
  PLAN_KEY_NAME,
  PLAN_ROW_CHECK,
  PLAN_COL,
  PLAN_VALUE,
  PLAN_REPLACEMENT,
  PLAN_CAUSE,
  PLAN_GROUP,
  PLAN_FIELDS
};

typedef struct {
  Plan *plan;
  sqlite3_stmt *entries;
  char *key_name;
  CellSet names;       // those that col has given so far
  ColumnList columns;  // and the table's column for each
  CellSet known_marks; // from row_check_marks()
  int64_t row_capacity, column_capacity;
} PlanReader;

static bool needs_field(int field, PlanUse use, bool has_cells) {
  if (field == PLAN_ROW_CHECK || field == PLAN_CAUSE || field == PLAN_GROUP) return false;
  if (field == PLAN_ROW_ID || field == PLAN_KEY_NAME || use != PLAN_OF_ROWS) return true;
  return field == PLAN_VALUE && has_cells;
}

static void select_entries(Task *task, PlanReader *reader, sqlite3_value *name, PlanUse use) {
  static const char *const fields[] = {"row_id", "key_name",    "row_check", "col",
                                       "value",  "replacement", "cause",     "grp"};
  Source source;
  sqlite3_str *sql = sqlite3_str_new(NULL);
  if (source_open(task, &source, name, "plan")) {
    if (source.is_view) {
      task_fail(task,
                "the plan %s is a view, and would forget the old values as soon as they change; "
                "save it with CREATE TABLE ... AS SELECT",
                source.name);
    }
    bool has_cells = source_find_column(&source, fields[PLAN_COL]) != NO_COLUMN;
    sqlite3_str_appendall(sql, "SELECT ");
    for (int i = 0; i < PLAN_FIELDS; i++) {
      int column = source_find_column(&source, fields[i]);
      if (column != NO_COLUMN) {
        append_columns(sql, &source, (ColumnList){1, &column});
      } else if (!needs_field(i, use, has_cells)) {
        sqlite3_str_appendall(sql, ", NULL");
      } else {
        fail_listing_columns(task, &source, "is not a plan: it lacks ", fields[i]);
      }
    }
    // Rounds on one cell must keep their order, even if a pragma reverses scans.
    sqlite3_str_appendf(sql, " FROM %s AS s", source.sql);
    if (source.rowid != NO_COLUMN)
      sqlite3_str_appendf(sql, " ORDER BY s.%s", source.columns[source.rowid].name);
  }
  source_close(&source);
  reader->entries = statement_from_string(task, sql);
}

static void read_key(Task *task, PlanReader *reader) {
  Plan *plan = reader->plan;
  const char *name = statement_text(task, reader->entries, PLAN_KEY_NAME);
  if (reader->key_name && strcmp(name, reader->key_name) == 0) return;
  ColumnList key = {0};
  int column = source_find_column(plan->table, name);
  if (column != NO_COLUMN) {
    column_list_add(task, &key, column);
  } else if (task_ok(task)) {
    key = source_columns(task, plan->table, name);
    task_amend(task, "; that is the plan's key_name, and ", VIEW_ADVICE);
  }
  if (!reader->key_name) {
    reader->key_name = task_require(task, sqlite3_mprintf("%s", name));
    plan->key = key;
    if (key.count > MAX_KEY_COLUMNS)
      task_fail(task, "key_name has more than the limit of %d columns", MAX_KEY_COLUMNS);
    return;
  }
  if (task_ok(task) &&
      (key.count != plan->key.count ||
       memcmp(key.columns, plan->key.columns, (size_t)key.count * sizeof(int)) != 0)) {
    task_fail(task, "the plan has more than one key_name; split it into one plan for each");
  }
  sqlite3_free(key.columns);
}

static int read_entry_column(Task *task, PlanReader *reader) {
  const char *name = statement_text(task, reader->entries, PLAN_COL);
  Cell cell = text_cell(name);
  int32_t known = cell_set_add(task, &reader->names, &cell);
  if (known == reader->columns.count) {
    column_list_add(task, &reader->columns, source_column(task, reader->plan->table, name));
    task_amend(task,
               "; that is a col of the plan; if the column was renamed, change col to match; ",
               VIEW_ADVICE);
  }
  return task_ok(task) ? reader->columns.columns[known] : NO_COLUMN;
}

// A number does replace text that spells it, since the column may be unable to read that text.
static bool changes_nothing(Cell value, Cell replacement) {
  return cells_identical(cell_as_whole(value), cell_as_whole(replacement));
}

static void append_entry_number(Task *task, int32_t **numbers, int64_t *capacity, int64_t count,
                                int32_t number) {
  int32_t *grown = task_reserve(task, *numbers, capacity, count + 1, sizeof number);
  if (!grown) return;
  grown[count] = number;
  *numbers = grown;
}

static int32_t add_plan_row(Task *task, PlanReader *reader, const Cell *fields) {
  Plan *plan = reader->plan;
  read_key(task, reader);
  int32_t rows_before = plan_rows(plan);
  int32_t row = cell_set_add(task, &plan->row_ids, &fields[PLAN_ROW_ID]);
  if (row == rows_before) cell_log_add(task, &plan->row_checks, fields[PLAN_ROW_CHECK]);
  return row;
}

static void add_plan_entry(Task *task, PlanReader *reader, const Cell *fields) {
  Plan *plan = reader->plan;
  int32_t row = add_plan_row(task, reader, fields);
  int column = read_entry_column(task, reader);
  append_entry_number(task, &plan->row_of, &reader->row_capacity, plan->count, row);
  append_entry_number(task, &plan->column_of, &reader->column_capacity, plan->count, column);
  cell_log_add(task, &plan->values, fields[PLAN_VALUE]);
  cell_log_add(task, &plan->replacements, fields[PLAN_REPLACEMENT]);
  plan->has_groups |= fields[PLAN_GROUP].type != SQLITE_NULL;
  plan->count++;
}

// What changes nothing may name a column that the source lacks.
static int find_listed_column(Task *task, const PlanReader *reader) {
  return source_find_column(reader->plan->table, statement_text(task, reader->entries, PLAN_COL));
}

static void note_left_cell(Task *task, PlanReader *reader, const Cell *fields) {
  int column = find_listed_column(task, reader);
  if (column == NO_COLUMN || fields[PLAN_VALUE].type == SQLITE_NULL) return;
  read_key(task, reader);
  Cell left[] = {fields[PLAN_ROW_ID], integer_cell(column), fields[PLAN_VALUE]};
  cell_set_add(task, &reader->plan->left_cells, left);
}

static void note_column_finding(Task *task, PlanReader *reader, const Cell *fields) {
  int column = find_listed_column(task, reader);
  if (column != NO_COLUMN && cells_identical(fields[PLAN_CAUSE], text_cell("ambiguous")))
    column_list_add(task, &reader->plan->ambiguous_columns, column);
}

static void note_marks(Task *task, PlanReader *reader, Cell text) {
  Cell marks = row_check_marks(text);
  int64_t known = reader->known_marks.count;
  if (marks.type == SQLITE_NULL || cell_set_add(task, &reader->known_marks, &marks) != known)
    return;
  RowCheck check;
  if (!row_check_read(text, &check)) return;
  const Source *table = reader->plan->table;
  for (int column = 0; column < table->count; column++) {
    uint32_t name = check_of_name(table->columns[column].name);
    for (int i = 0; i < check.mark_count; i++) {
      if (check.marked_names[i] == name) reader->plan->marks[column] = check.marks[i];
    }
  }
}

// A row's key may be NULL too. Its entry has a row_check or, in the oldest plans, no cause.
static bool is_about_whole_column(const Cell *fields) {
  if (fields[PLAN_ROW_ID].type != SQLITE_NULL || fields[PLAN_ROW_CHECK].type != SQLITE_NULL)
    return false;
  return fields[PLAN_CAUSE].type != SQLITE_NULL ||
         changes_nothing(fields[PLAN_VALUE], fields[PLAN_REPLACEMENT]);
}

static void read_plan_entry(Task *task, PlanReader *reader) {
  PlanUse use = reader->plan->use;
  Cell fields[PLAN_FIELDS];
  for (int i = 0; i < PLAN_FIELDS; i++) fields[i] = statement_cell(task, reader->entries, i);
  note_marks(task, reader, fields[PLAN_ROW_CHECK]);
  if (is_about_whole_column(fields)) {
    if (use == PLAN_TO_COPY) note_column_finding(task, reader, fields);
  } else if (fields[PLAN_COL].type == SQLITE_NULL) {
    if (use == PLAN_OF_ROWS) add_plan_row(task, reader, fields);
  } else if (use == PLAN_OF_ROWS ||
             !changes_nothing(fields[PLAN_VALUE], fields[PLAN_REPLACEMENT])) {
    add_plan_entry(task, reader, fields);
  } else if (use == PLAN_TO_COPY) {
    note_left_cell(task, reader, fields);
  }
}

bool plan_read(Task *task, Plan *plan, Source *table, sqlite3_value *name, PlanUse use) {
  *plan = (Plan){task, table, use, .row_ids = {.width = 1}, .left_cells = {.width = 3}};
  PlanReader reader = {plan, .names = {.width = 1}, .known_marks = {.width = 1}};
  plan->marks = arena_alloc_zeroed(task, table->count + 1, sizeof(int));
  select_entries(task, &reader, name, use);
  while (statement_step(task, reader.entries)) read_plan_entry(task, &reader);
  sqlite3_finalize(reader.entries);
  sqlite3_free(reader.key_name);
  cell_set_end(&reader.names);
  cell_set_end(&reader.known_marks);
  sqlite3_free(reader.columns.columns);

  plan->row_ends = arena_alloc_zeroed(task, plan_rows(plan), sizeof(int32_t));
  if (!task_ok(task) || plan_rows(plan) == 0) return task_ok(task);
  plan->arranged =
      arrange_by_group(task, plan->row_of, plan->count, plan->row_ends, plan_rows(plan));
  return task_ok(task);
}

// Looks for a tuple whose first cell is the row_id of `key`. A key of several columns is written
// out as row_id has it, so that no JSON need be read back.
static int32_t find_by_key(Plan *plan, const CellSet *set, const Cell *key, Cell *tuple) {
  char *json = plan->key.count > 1 ? tuple_as_json(plan->task, key, plan->key.count) : NULL;
  tuple[0] = plan->key.count > 1 ? text_or_null(json) : key[0];
  int32_t entry = task_ok(plan->task) ? cell_set_find(set, tuple) : NO_ENTRY;
  sqlite3_free(json);
  return entry;
}

int32_t plan_row_with_key(Plan *plan, const Cell *key) {
  Cell row_id;
  return find_by_key(plan, &plan->row_ids, key, &row_id);
}

bool plan_leaves_cell(Plan *plan, const Cell *key, int column, Cell value) {
  Cell left[] = {NULL_CELL, integer_cell(column), value};
  return plan->left_cells.count > 0 && find_by_key(plan, &plan->left_cells, key, left) != NO_ENTRY;
}

int32_t plan_find_row(Plan *plan, sqlite3_stmt *statement, int first) {
  Cell key[MAX_KEY_COLUMNS];
  key[0] = statement_cell(plan->task, statement, first);
  for (int i = 1; i < plan->key.count; i++)
    key[i] = statement_cell(plan->task, statement, first + i);
  return plan_row_with_key(plan, key);
}

void plan_address(Plan *plan, int32_t row, Cell *address) {
  int width = source_address(plan->table).count;
  assert(row < plan_rows(plan) && (width == 1 || plan->address_of));
  address[0] = plan_row_id(plan, row);
  for (int i = 0; plan->address_of && i < width; i++) {
    address[i] = cell_log_at(&plan->addresses, (int64_t)plan->address_of[row] * width + i, 0);
  }
}

void plan_bind_address(Plan *plan, sqlite3_stmt *statement, int32_t row) {
  Cell address[MAX_KEY_COLUMNS];
  plan_address(plan, row, address);
  bind_address(plan->task, statement, plan->table, address);
}

void plan_fail_as_gone(const Plan *plan, int32_t row) {
  fail_at_row(plan->task, plan->table, plan_row_id(plan, row), "is gone; %s",
              advice_on_lost_row(plan));
}

bool plan_read_row(Plan *plan, sqlite3_stmt *reader, int32_t row) {
  plan_bind_address(plan, reader, row);
  if (step_for_row(plan->task, reader, plan->table, plan_row_id(plan, row))) return true;
  plan_fail_as_gone(plan, row);
  return false;
}

void plan_refuse_key_columns(const Plan *plan) {
  ColumnList address = source_address(plan->table);
  for (int64_t entry = 0; entry < plan->count; entry++) {
    int column = plan->column_of[entry];
    if (column_list_has(plan->key, column) || column_list_has(address, column) ||
        plan->table->columns[column].is_rowid) {
      task_fail(
          plan->task,
          "%s identifies the rows, so a change to it could not be undone; take it out of the plan",
          plan->table->columns[column].name);
    }
  }
}

void plan_fail_holding(const Plan *plan, int32_t entry, Cell held, Cell expected,
                       const char *cause) {
  fail_at_row(plan->task, plan->table, plan_row_id(plan, plan->row_of[entry]),
              "holds %s in %s, not %s; %s", cell_text(held).text,
              plan->table->columns[plan->column_of[entry]].name, cell_text(expected).text, cause);
}

void plan_expect_value(Plan *plan, int32_t entry, Cell held) {
  Cell value = plan_value(plan, entry);
  if (cells_identical(held, value)) return;
  plan_fail_holding(plan, entry, held, value,
                    plan->is_from_view
                        ? "the cell has changed, or the view changed it; " VIEW_ADVICE
                        : STALE_PLAN);
}

void plan_close(Plan *plan) {
  sqlite3_free(plan->key.columns);
  cell_set_end(&plan->row_ids);
  cell_log_end(&plan->row_checks);
  sqlite3_free(plan->row_of);
  sqlite3_free(plan->column_of);
  cell_log_end(&plan->values);
  cell_log_end(&plan->replacements);
  sqlite3_free(plan->arranged);
  cell_set_end(&plan->left_cells);
  sqlite3_free(plan->ambiguous_columns.columns);
  cell_log_end(&plan->addresses);
}
