// Which columns a dataset reads: its key, its groups, and those that its roles may take.
#include "dataset/steps.h"
#include "text/names.h"

// A view has no rowid, but may pass on its table's under that name.
static void choose_default_key(Task *task, Dataset *data) {
  column_list_add_all(task, &data->key, source_address(&data->source));
  int passed_on = data->source.is_view ? source_declared_column(&data->source, "rowid") : NO_COLUMN;
  if (passed_on != NO_COLUMN) column_list_add(task, &data->key, passed_on);
}

static void check_column_count(Task *task, const char *title, int count, int most) {
  if (count > most)
    task_fail(task, "%s has more than the limit of %d columns; leave some out", title, most);
}

static void choose_key_and_groups(Task *task, const DatasetRequest *request, Dataset *data) {
  data->key = argument_columns(task, &data->source, argument(request->arguments, "key_column"));
  if (data->key.count == 0) choose_default_key(task, data);
  if (data->key.count == 0 && request->needs_key) {
    fail_listing_columns(task, &data->source,
                         "has no rowid or primary key, so name the column that identifies a row "
                         "with WHERE key_column = '...'",
                         NULL);
  }
  check_column_count(task, "the key", data->key.count, MAX_KEY_COLUMNS);
  data->keys = task_alloc_zeroed(task, data->key.count, sizeof(CellLog));

  data->group_by = argument_columns(task, &data->source, argument(request->arguments, "group_by"));
  data->group_values.width = data->group_by.count;
  check_column_count(task, "group_by", data->group_by.count, MAX_TUPLE_WIDTH);
}

static void check_single(Task *task, const char *title, ColumnList list, sqlite3_value *names) {
  if (list.count > 1) task_fail(task, "%s takes one column, not %s", title, read_text(task, names));
}

static bool asks_for_all(Task *task, const Role *role) {
  const char *names = role->names ? read_text(task, role->names) : NULL;
  return names ? !role->is_single && names_nearly_equal(names, "*") : role->defaults_to_all;
}

static ColumnList named_candidates(Task *task, const Role *role, const Source *source) {
  ColumnList named = argument_columns(task, source, role->names);
  column_list_add_all(task, &named, role->chosen);
  if (role->is_single) check_single(task, role->title, named, role->names);
  if (role->is_required && named.count == 0) {
    fail_listing_columns(task, source, "was given without the columns to work on", NULL);
  }
  if (role->is_model) {
    check_model_columns(task, named.count);
    return named;
  }
  ColumnList distinct = {0};
  for (int i = 0; i < named.count; i++) {
    if (!column_list_has(distinct, named.columns[i]))
      column_list_add(task, &distinct, named.columns[i]);
  }
  sqlite3_free(named.columns);
  return distinct;
}

static void leave_out(Dataset *data, ColumnList list, const char *reason) {
  for (int i = 0; i < list.count; i++) data->left_out[list.columns[i]] = reason;
}

// What the schema and the options rule out of '*' is not even read.
static void rule_out_columns(Task *task, const DatasetRequest *request, Dataset *data,
                             ColumnList time) {
  data->left_out = task_alloc_zeroed(task, data->source.count + 1, sizeof(const char *));
  if (!data->left_out) return;
  for (int i = 0; i < data->source.count; i++) {
    const SourceColumn *column = &data->source.columns[i];
    if (column->is_generated) data->left_out[i] = "a generated column";
    if (is_key_column(data, i)) data->left_out[i] = column->is_foreign ? "a foreign key" : "a key";
  }
  leave_out(data, data->group_by, "it groups the rows");
  leave_out(data, time, "it orders the rows");
  ColumnList excluded =
      argument_columns(task, &data->source, argument(request->arguments, "exclude_columns"));
  leave_out(data, excluded, "listed in exclude_columns");
  sqlite3_free(excluded.columns);
}

static ColumnList all_candidates(Task *task, const Role *role, const Dataset *data) {
  ColumnList list = {0};
  for (int i = 0; i < data->source.count; i++) {
    if (role->all_is_everything || !data->left_out[i]) column_list_add(task, &list, i);
  }
  return list;
}

static Column *add_column(Dataset *data, Candidates *candidates, int index) {
  if (candidates->slot_of[index] == NO_COLUMN) {
    candidates->slot_of[index] = data->column_count;
    data->columns[data->column_count++] =
        (Column){data->source.columns[index].name, index, .stated = &data->profile.columns[index],
                 .levels = {.width = 1}};
  }
  return &data->columns[candidates->slot_of[index]];
}

static void add_columns(Task *task, Dataset *data, Candidates *candidates) {
  int most = data->source.count + 1; // with the rowid
  data->columns = task_alloc(task, most, sizeof(Column));
  candidates->slot_of = arena_alloc(task, most, sizeof(int));
  if (!candidates->slot_of) return;
  for (int i = 0; i < most; i++) candidates->slot_of[i] = NO_COLUMN;
  if (candidates->time != NO_COLUMN)
    data->time_column = add_column(data, candidates, candidates->time);
  for (int role = 0; role < MAX_ROLES; role++) {
    ColumnList list = candidates->of_role[role];
    for (int i = 0; i < list.count; i++) {
      add_column(data, candidates, list.columns[i])->is_named |= data->roles[role].is_named;
    }
  }
}

void choose_candidates(Task *task, const DatasetRequest *request, Dataset *data, Candidates *out) {
  const Source *source = &data->source;
  choose_key_and_groups(task, request, data);
  out->categories = argument_columns(task, source, request->categories);
  ColumnList time = argument_columns(task, source, request->time);
  check_single(task, request->time_title, time, request->time);
  out->time = time.count > 0 ? time.columns[0] : NO_COLUMN;
  rule_out_columns(task, request, data, time);
  sqlite3_free(time.columns);

  for (int i = 0; i < MAX_ROLES && task_ok(task); i++) {
    const Role *role = &request->roles[i];
    if (!role->title) continue;
    data->roles[i].is_named = !asks_for_all(task, role);
    out->of_role[i] = data->roles[i].is_named ? named_candidates(task, role, source)
                                              : all_candidates(task, role, data);
    if (role->is_single) leave_out(data, out->of_role[i], role->title);
  }
  add_columns(task, data, out);
}

void candidates_end(Candidates *candidates) {
  for (int i = 0; i < MAX_ROLES; i++) sqlite3_free(candidates->of_role[i].columns);
  sqlite3_free(candidates->categories.columns);
  *candidates = (Candidates){0};
}
