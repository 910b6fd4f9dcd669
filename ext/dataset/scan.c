// Choosing what a scan reads, and checking what it found.
#include "dataset/scan.h"

#include "text/names.h"

static void choose_roles(Task *task, Scan *scan, const Options *options, ScanPurpose purpose) {
  const Source *source = &scan->source;
  scan->key = source_one_column(task, source, options->given[OPTION_KEY_COLUMN], "key_column");
  if (scan->key == NO_COLUMN) scan->key = source_default_key(source);
  if (scan->key == NO_COLUMN && purpose != SCAN_FOR_SUMMARY) {
    fail_listing_columns(task, source,
                         "has no rowid or one-column primary key, so name the column that "
                         "identifies a row with WHERE key_column = '...'",
                         NULL);
  }
  scan->order_by = source_one_column(task, source, options->given[OPTION_ORDER_BY], "order_by");
  scan->group_by = source_columns(task, source, options->given[OPTION_GROUP_BY]);
  scan->group_values.width = scan->group_by.count;
  if (scan->group_by.count > MAX_TUPLE_WIDTH) {
    task_fail(task, "group_by has more than the limit of %d columns; leave some out",
              MAX_TUPLE_WIDTH);
  }
}

bool scan_has_column(const Scan *scan, int index) {
  for (int i = 0; i < scan->column_count; i++) {
    if (scan->columns[i].index == index) return true;
  }
  return false;
}

static bool could_be_measurement(const Scan *scan, int index) {
  const SourceColumn *column = &scan->source.columns[index];
  for (int i = 0; i < scan->group_by.count; i++) {
    if (scan->group_by.columns[i] == index) return false;
  }
  return !column->is_primary && !column->is_foreign && !column->is_generated &&
         index != scan->key && index != scan->order_by && !scan_has_column(scan, index);
}

static bool asks_for_all(Task *task, sqlite3_value *list) {
  const char *text = list ? read_text(task, list) : NULL;
  return text && names_nearly_equal(text, "*");
}

// Returns whether '*' chose them.
static bool choose_columns(Task *task, Scan *scan, const Options *options, ScanPurpose purpose) {
  const Source *source = &scan->source;
  Option list = options->given[ARG_RESPONSE] ? ARG_PREDICTORS : ARG_COLUMNS;
  int response = source_one_column(task, source, options->given[ARG_RESPONSE], "the response");
  bool all = asks_for_all(task, options->given[list]) ||
             (purpose == SCAN_FOR_SUMMARY && !option_is_set(options, list));
  ColumnList named = source_columns(task, source, all ? NULL : options->given[list]);
  if ((!all && named.count == 0) || (list == ARG_PREDICTORS && response == NO_COLUMN)) {
    fail_listing_columns(task, source, "was given without the columns to work on", NULL);
  }
  if (purpose == SCAN_FOR_MODEL) check_model_columns(task, named.count);
  scan->columns = task_alloc_zeroed(task, source->count + named.count + 1, sizeof(ScanColumn));
  if (scan->columns) {
    if (response != NO_COLUMN) {
      scan->columns[scan->column_count++] = (ScanColumn){response, .is_named = true};
    }
    for (int i = 0; i < named.count; i++) {
      if (purpose != SCAN_FOR_MODEL && scan_has_column(scan, named.columns[i])) continue;
      scan->columns[scan->column_count++] = (ScanColumn){named.columns[i], .is_named = true};
    }
    for (int i = 0; all && i < source->count; i++) {
      if (could_be_measurement(scan, i)) scan->columns[scan->column_count++].index = i;
    }
  }
  sqlite3_free(named.columns);
  return all;
}

void scan_release_column(ScanColumn *column) {
  sqlite3_free(column->values);
  column->values = NULL;
  cell_log_end(&column->stored);
}

// Codes are whole numbers, of one width or often padded; a stray 050 among measurements is not one.
static bool holds_codes(const ScanColumn *column, int64_t numbers) {
  return column->codes > 0 && !column->marks &&
         (column->text_width > 0 || 20 * column->codes >= numbers);
}

static void keep_numeric_columns(Task *task, Scan *scan) {
  int kept = 0, found = 0;
  for (int i = 0; i < scan->column_count; i++) {
    ScanColumn *column = &scan->columns[i];
    int64_t numbers = scan->rows - column->missing - column->junk;
    if (column->is_named || (numbers > column->junk && !holds_codes(column, numbers))) {
      found += !column->is_named;
      scan->columns[kept++] = *column;
    } else {
      scan_release_column(column);
    }
  }
  scan->column_count = kept;
  if (found == 0 && scan->rows > 0) {
    fail_listing_columns(task, &scan->source,
                         "has no column of measurements for '*'; check how it was imported, or "
                         "name the columns",
                         NULL);
  }
}

static void fail_at_cell(Task *task, Scan *scan, ScanColumn *column, int64_t row) {
  char *place =
      task_require(task, sqlite3_mprintf(" (column %s, row %s)", scan_column_name(scan, column),
                                         cell_text(scan_key(scan, row)).text));
  Cell cell = scan_stored_cell(column, row);
  NumberStatus what = cell_number(cell, MARK_ANY).status;
  if (place && what == NUMBER_OK) fail_mixed_marks(task, cell, place);
  if (place && what != NUMBER_OK) fail_unreadable(task, cell, what, place);
  sqlite3_free(place);
  task_amend(task, ", in an UPDATE or a view",
             what == NUMBER_UNREADABLE && row < 5 ? "; if it is a header, import again with --skip"
                                                  : "");
}

static int mark_at(ScanColumn *column, int64_t row) {
  return cell_number(scan_stored_cell(column, row), MARK_ANY).mark;
}

static void reject_marked(Task *task, ScanColumn *column, GroupRows group, int mark) {
  for (int32_t i = 0; i < group.count && task_tick(task, 32); i++) {
    int32_t row = group_row(group, i);
    if (mark_at(column, row) != mark) continue;
    column->values[row] = copysign(NAN, -1);
    column->ambiguous++;
  }
}

// Where a group has both decimal marks, the cells with the rarer one become unreadable.
static void reject_rarer_marks(Task *task, Scan *scan, ScanColumn *column) {
  for (int32_t g = 0; g < scan->group_count; g++) {
    GroupRows group = scan_group(scan, g);
    int64_t counts[MARK_BOTH] = {0};
    for (int32_t i = 0; i < group.count && task_tick(task, 32); i++) {
      counts[mark_at(column, group_row(group, i))]++;
    }
    int rarer = counts[MARK_POINT] <= counts[MARK_COMMA] ? MARK_POINT : MARK_COMMA;
    if (counts[rarer]) reject_marked(task, column, group, rarer);
  }
}

static void check_cells(Task *task, Scan *scan, ScanPurpose purpose) {
  bool any_commas = false;
  for (int i = 0; i < scan->column_count; i++) any_commas |= scan->columns[i].marks == MARK_COMMA;
  for (int i = 0; i < scan->column_count && task_ok(task); i++) {
    ScanColumn *column = &scan->columns[i];
    if (column->marks == MARK_BOTH) reject_rarer_marks(task, scan, column);
    // Beside a column of decimal commas, points that could all group thousands probably do.
    if (any_commas && column->marks == MARK_POINT && !column->has_sure_point) {
      reject_marked(task, column, (GroupRows){.count = (int32_t)scan->rows}, MARK_POINT);
    }
    if (purpose == SCAN_FOR_SUMMARY || !has_unreadable(column)) continue;
    int64_t row = 0;
    while (!is_unreadable(column->values[row])) row++;
    fail_at_cell(task, scan, column, row);
  }
}

bool scan_run(Task *task, Scan *scan, const Options *options, ScanPurpose purpose) {
  if (!source_open(task, &scan->source, options->given[ARG_SOURCE], "source")) return false;
  choose_roles(task, scan, options, purpose);
  bool all = choose_columns(task, scan, options, purpose);
  if (task_ok(task)) scan_read_rows(task, scan);
  if (task_ok(task) && all) keep_numeric_columns(task, scan);
  if (purpose == SCAN_FOR_MODEL) {
    check_model_columns(task, scan->column_count - (options->given[ARG_RESPONSE] != NULL));
  }
  if (task_ok(task)) scan_arrange_rows(task, scan);
  check_cells(task, scan, purpose);
  return task_ok(task);
}

void scan_release_values(Scan *scan) {
  for (int i = 0; i < scan->column_count; i++) scan_release_column(&scan->columns[i]);
  sqlite3_free(scan->arranged);
  scan->arranged = NULL;
}

void scan_end(Scan *scan) {
  scan_release_values(scan);
  source_close(&scan->source);
  cell_log_end(&scan->keys);
  cell_set_end(&scan->group_values);
  sqlite3_free(scan->columns);
  sqlite3_free(scan->group_by.columns);
  sqlite3_free(scan->group_of);
  sqlite3_free(scan->instants);
  sqlite3_free(scan->group_ends);
}
