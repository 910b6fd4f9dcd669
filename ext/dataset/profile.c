// Reading a profile from its table, whose rows are `col, property, value, becomes`.
#include "dataset/profile.h"

#include "dataset/column_lists.h"
#include "sql/statement.h"
#include "sql/time_reader.h"
#include "text/names.h"

const char *kind_name(int kind) {
  static const char *const names[] = {
      [KIND_EMPTY] = "empty",       [KIND_ID] = "id",
      [KIND_TIME] = "time",         [KIND_MEASUREMENT] = "measurement",
      [KIND_CATEGORY] = "category", [KIND_TEXT] = "text"};
  return kind < COUNT_OF(names) ? names[kind] : NULL;
}

const char *decimal_mark_name(int index) { return index == 0 ? "." : index == 1 ? "," : NULL; }

// One row of the table.
typedef struct {
  Task *task;
  const Source *source;
  Profile *profile;
  ColumnProfile *column; // NULL for a property of whole rows
  Cell value, becomes;
  const char *text; // the value
} ProfileRow;

static void refuse_value(const ProfileRow *row, const char *expected) {
  task_fail(row->task, "the value must be %s", expected);
}

static int stated_choice(const ProfileRow *row, const char *(*name)(int), const char *expected) {
  for (int i = 0; name(i); i++) {
    if (sqlite3_stricmp(name(i), row->text) == 0) return i;
  }
  refuse_value(row, expected);
  return 0;
}

static void state_kind(const ProfileRow *row) {
  row->column->has_kind = true;
  row->column->kind = (ColumnKind)stated_choice(
      row, kind_name, "'measurement', 'category', 'time', 'id', 'text' or 'empty'");
}

static void state_mark(const ProfileRow *row) {
  row->column->mark = MARK_POINT + stated_choice(row, decimal_mark_name, "'.' or ','");
}

static void state_date_order(const ProfileRow *row) {
  int choice = stated_choice(row, date_order_name, "'dmy', 'mdy' or 'ymd'");
  row->column->date_order = (DateOrder)(DAY_FIRST + choice);
}

// A unit such as $/h stands on both sides of its number.
static void state_unit(const ProfileRow *row) {
  const char *end = strchr(row->text, 0);
  Unit currency = {0};
  const char *rest = read_currency(row->text, end, &currency);
  char sample[2 * sizeof currency];
  sqlite3_snprintf(sizeof sample, sample, "%s1 %s", currency.text, rest);
  ParsedNumber parsed;
  cell_quantity(text_cell(sample), MARK_POINT, &parsed);
  if (strcmp(parsed.unit.text, row->text) != 0)
    refuse_value(row, "a unit, such as 'kg', '%' or '$'");
  row->column->unit = parsed.unit;
}

static void state_missing(const ProfileRow *row) {
  if (row->column->missing.count == MAX_MISSING_VALUES)
    task_fail(row->task, "a column has more than the limit of %d missing values",
              MAX_MISSING_VALUES);
  bool is_real = row->value.type == SQLITE_FLOAT; // of which SQLite's text may lose digits
  add_missing_value(row->task, &row->column->missing,
                    is_real ? cell_text(row->value).text : row->text);
}

static double stated_number(Cell value) {
  ParsedNumber parsed;
  cell_quantity(value, MARK_ANY, &parsed);
  return parsed.number;
}

static double stated_bound(const ProfileRow *row) {
  double bound = stated_number(row->value);
  if (!isnan(bound)) return bound;
  row->column->bounds_are_dates = true;
  ParsedTime time = cell_time(row->value);
  bound = time_in_style(time, (DateStyle){0}) + time.fraction;
  if (isnan(bound)) refuse_value(row, "a number, or a date such as '2024-01-31'");
  return bound;
}

static void check_bounds(const ProfileRow *row) {
  if (row->column->low > row->column->high) task_fail(row->task, "low is above high");
}

static void state_low(const ProfileRow *row) {
  row->column->low = stated_bound(row);
  check_bounds(row);
}

// A day as the high bound takes in all its times.
static void state_high(const ProfileRow *row) {
  row->column->high = stated_bound(row);
  if (isnan(stated_number(row->value)) && !cell_time(row->value).has_clock)
    row->column->high = nextafter(row->column->high + DAY, -INFINITY);
  check_bounds(row);
}

static void state_decimals(const ProfileRow *row) {
  double places = stated_number(row->value);
  if (!(places >= 0 && places <= DBL_DIG && places == floor(places)))
    refuse_value(row, "a whole number from 0 to 15");
  row->column->decimals = places;
}

static void state_required(const ProfileRow *row) {
  double flag = stated_number(row->value);
  if (flag != 0 && flag != 1) refuse_value(row, "1 or 0");
  row->column->is_required = flag == 1;
}

// A number, but not of text such as 007 or 5 kg, whose spelling says more.
static Cell plain_number_of(Cell cell) {
  ParsedNumber parsed = cell_number(cell, MARK_ANY);
  if (parsed.status != NUMBER_OK || parsed.is_code) return NULL_CELL;
  if (parsed.is_integer) return integer_cell(parsed.integer);
  return parsed.digits <= DBL_DIG + 2 ? real_cell(parsed.number) : NULL_CELL;
}

static void add_stated_value(const ProfileRow *row, StatedValues *stated, int32_t target) {
  Cell keys[] = {row->value, plain_number_of(row->value)};
  for (int i = 0; i < COUNT_OF(keys) && keys[i].type != SQLITE_NULL; i++) {
    int32_t *becomes = task_reserve(row->task, stated->becomes, &stated->capacity,
                                    stated->keys.count + 1, sizeof *becomes);
    if (!becomes) return;
    stated->becomes = becomes;
    int32_t entry = cell_set_add(row->task, &stated->keys, &keys[i]);
    if (entry != NO_ENTRY) becomes[entry] = target;
  }
}

int32_t find_stated_value(const StatedValues *stated, Cell cell, double number) {
  if (stated->keys.count == 0) return NO_ENTRY;
  int32_t entry = cell_set_find(&stated->keys, &cell);
  Cell as_number = isnan(number) ? plain_number_of(cell) : real_cell(number);
  return entry != NO_ENTRY ? entry : cell_set_find(&stated->keys, &as_number);
}

static void state_allow(const ProfileRow *row) {
  add_stated_value(row, &row->column->allowed, NO_ENTRY);
}

static void state_alias(const ProfileRow *row) {
  if (cell_is_missing(row->becomes) && row->becomes.length == 0) {
    task_fail(row->task, "an alias needs `becomes`; for a word that means nothing, use missing");
  }
  int32_t target = cell_set_add(row->task, &row->profile->targets, &row->becomes);
  add_stated_value(row, &row->column->aliases, target);
}

// Returns `items` with room for one more; NULL on failure.
static void *room_for_rule(const ProfileRow *row, void *items, int count, size_t size) {
  if (count == MAX_PROFILE_RULES)
    task_fail(row->task, "there are more than the limit of %d of these", MAX_PROFILE_RULES);
  return task_resize(row->task, items, count + 1, size);
}

static void state_unique(const ProfileRow *row) {
  Profile *profile = row->profile;
  ColumnList *lists = room_for_rule(row, profile->uniques, profile->unique_count, sizeof *lists);
  if (!lists) return;
  profile->uniques = lists;
  ColumnList list = source_columns(row->task, row->source, row->text);
  lists[profile->unique_count++] = list;
  if (list.count > MAX_TUPLE_WIDTH) refuse_value(row, "a list of at most 100 columns");
}

static void state_rule(const ProfileRow *row) {
  Profile *profile = row->profile;
  RowRule *rules = room_for_rule(row, profile->rules, profile->rule_count, sizeof *rules);
  if (!rules) return;
  profile->rules = rules;
  RowRule *rule = &rules[profile->rule_count++];
  *rule = (RowRule){0};
  if (!row_rule_parse(row->task, row->source, row->text, rule)) return;
  for (int i = 0; i < rule->columns.count; i++)
    profile->columns[rule->columns.columns[i]].is_in_rule = true;
}

static const struct Property {
  const char *name;
  void (*state)(const ProfileRow *row);
  bool is_of_rows;
} PROPERTIES[] = {
    {"kind", state_kind, false},         {"unit", state_unit, false},
    {"decimal_mark", state_mark, false}, {"date_order", state_date_order, false},
    {"decimals", state_decimals, false}, {"missing", state_missing, false},
    {"low", state_low, false},           {"high", state_high, false},
    {"allow", state_allow, false},       {"alias", state_alias, false},
    {"required", state_required, false}, {"unique", state_unique, true},
    {"rule", state_rule, true},
};

static const struct Property *property_named(Task *task, const char *name) {
  for (int i = 0; i < COUNT_OF(PROPERTIES); i++) {
    if (names_nearly_equal(PROPERTIES[i].name, name)) return &PROPERTIES[i];
  }
  task_fail(task, "there is no such property");
  for (int i = 0; i < COUNT_OF(PROPERTIES); i++)
    task_amend(task, i ? ", " : "; there are: ", PROPERTIES[i].name);
  return NULL;
}

enum { FIELD_COL, FIELD_PROPERTY, FIELD_VALUE, FIELD_BECOMES, FIELD_VALUE_AS_TEXT };

// A profile that has been through a CSV file has '' for NULL.
static void read_profile_row(ProfileRow *row, sqlite3_stmt *reader) {
  Task *task = row->task;
  const char *col = statement_text(task, reader, FIELD_COL);
  const char *name = statement_text(task, reader, FIELD_PROPERTY);
  row->value = statement_cell(task, reader, FIELD_VALUE);
  row->becomes = statement_cell(task, reader, FIELD_BECOMES);
  row->text = statement_text(task, reader, FIELD_VALUE_AS_TEXT);
  if (!task_ok(task) || (!*col && !*name && !*row->text)) return;
  const struct Property *property = property_named(task, name);
  if (row->value.type == SQLITE_NULL) task_fail(task, "the value is missing");
  int column =
      *col ? source_column(task, row->source, col) : source_declared_column(row->source, "");
  if (property && !property->is_of_rows && column == NO_COLUMN)
    task_fail(task, "the column is missing");
  row->column = column == NO_COLUMN ? NULL : &row->profile->columns[column];
  if (property && task_ok(task)) property->state(row);
  task_amend(task, "; this is in the profile's row ", cell_text(text_or_null(col)).text);
  task_amend(task, ", ", cell_text(text_cell(name)).text);
  task_amend(task, ", ", cell_text(row->value).text);
}

static sqlite3_stmt *prepare_profile_reader(Task *task, const Source *table) {
  static const char *const needed[] = {"col", "property", "value"};
  const char *names[COUNT_OF(needed)];
  for (int i = 0; i < COUNT_OF(needed); i++) {
    int column = source_column(task, table, needed[i]);
    if (column == NO_COLUMN) return NULL;
    names[i] = table->columns[column].name;
  }
  check_nesting(task);
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, NESTED_SELECT "s.\"%w\", s.\"%w\", s.\"%w\", ", names[0], names[1],
                      names[2]);
  int becomes = source_find_column(table, "becomes");
  if (becomes == NO_COLUMN) sqlite3_str_appendall(sql, "NULL");
  append_columns(sql, table, (ColumnList){becomes != NO_COLUMN, &becomes});
  sqlite3_str_appendf(sql, ", s.\"%w\" || '' FROM %s AS s NOT INDEXED", names[2], table->sql);
  return statement_from_string(task, sql);
}

void profile_read(Task *task, sqlite3_value *table, const Source *source, Profile *profile) {
  profile->columns = task_alloc(task, source->count + 1, sizeof(ColumnProfile));
  if (!profile->columns) return;
  profile->column_count = source->count + 1; // with the rowid
  profile->targets.width = 1;
  for (int i = 0; i < profile->column_count; i++) {
    profile->columns[i] = (ColumnProfile){
        .low = NAN, .high = NAN, .decimals = NAN, .allowed.keys.width = 1, .aliases.keys.width = 1};
  }
  if (!table) return;
  profile->is_given = true;
  Source rows = {0};
  sqlite3_stmt *reader =
      source_open(task, &rows, table, "using_profile") ? prepare_profile_reader(task, &rows) : NULL;
  ProfileRow row = {task, source, .profile = profile};
  while (statement_step(task, reader)) read_profile_row(&row, reader);
  sqlite3_finalize(reader);
  source_close(&rows);
}

static void stated_values_end(StatedValues *stated) {
  cell_set_end(&stated->keys);
  sqlite3_free(stated->becomes);
}

void profile_end(Profile *profile) {
  for (int i = 0; i < profile->column_count; i++) {
    missing_values_end(&profile->columns[i].missing);
    stated_values_end(&profile->columns[i].allowed);
    stated_values_end(&profile->columns[i].aliases);
  }
  for (int i = 0; i < profile->rule_count; i++) row_rule_end(&profile->rules[i]);
  for (int i = 0; i < profile->unique_count; i++) sqlite3_free(profile->uniques[i].columns);
  sqlite3_free(profile->columns);
  sqlite3_free(profile->rules);
  sqlite3_free(profile->uniques);
  cell_set_end(&profile->targets);
}
