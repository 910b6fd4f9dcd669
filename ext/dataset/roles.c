// Which of the columns that were read each role gets, and in which view.
#include "dataset/column_reader.h"
#include "dataset/steps.h"
#include "dataset/unreadable.h"

// A named column of numbers with some words in it does not become a category: the words are errors.
static bool is_named_category(Task *task, const Role *role, const Dataset *data,
                              const Column *column) {
  bool is_words =
      column->kind != KIND_EMPTY && column->kind != KIND_TIME && !column->notation.mark_is_unknown;
  if (!role->named_categories || !is_words || column->has_levels) return false;
  if (column->stated->has_kind) return column->kind == KIND_CATEGORY || column->kind == KIND_TEXT;
  return column->kind == KIND_CATEGORY || !is_mostly_numbers(task, data, column);
}

static void fill_role(Task *task, const Role *role, ColumnList list, const Candidates *candidates,
                      Dataset *data, ColumnSet *set) {
  set->columns = task_alloc(task, list.count, sizeof(Column *));
  for (int i = 0; i < list.count && task_ok(task); i++) {
    Column *column = &data->columns[candidates->slot_of[list.columns[i]]];
    bool as_levels = column_list_has(candidates->categories, column->index);
    if (role->takes_dates && column->holds_dates) {
      turn_into_times(task, data, column);
    } else if (set->is_named) {
      as_levels |= is_named_category(task, role, data, column);
    } else {
      as_levels |=
          column->kind == KIND_CATEGORY && (role->all_has_categories || role->all_is_everything);
      if (!as_levels && column->kind != KIND_MEASUREMENT && !role->all_is_everything) continue;
    }
    if (as_levels) turn_into_levels(task, data, column);
    if (role->all_is_everything && !role->needs_no_view && !column->is_named)
      give_view_of_kind(task, data, column);
    if (!role->is_lenient && !column->has_levels &&
        (set->is_named || column->notation.mark_is_unknown)) {
      refuse_unreadable(task, data, column);
    }
    set->columns[set->count++] = column;
  }
  if (role->is_model) check_model_columns(task, set->count);
  if (role->is_required && set->count == 0 && data->rows > 0) {
    fail_listing_columns(task, &data->source,
                         "has no column of measurements for '*'; see outlier_columns() for why, "
                         "or name the columns",
                         NULL);
  }
}

static void free_unused_columns(Task *task, Dataset *data) {
  bool *is_used = arena_alloc_zeroed(task, data->column_count, sizeof(bool));
  if (!is_used) return;
  if (data->time_column) is_used[data->time_column - data->columns] = true;
  for (const ColumnSet *set = data->roles; set < data->roles + MAX_ROLES; set++) {
    for (int i = 0; i < set->count; i++) is_used[set->columns[i] - data->columns] = true;
  }
  for (int i = 0; i < data->column_count; i++) {
    if (is_used[i]) continue;
    column_end(&data->columns[i]);
    data->columns[i] = (Column){0};
  }
}

void fill_roles(Task *task, const DatasetRequest *request, const Candidates *candidates,
                Dataset *data) {
  for (int i = 0; i < MAX_ROLES; i++) {
    if (request->roles[i].title)
      fill_role(task, &request->roles[i], candidates->of_role[i], candidates, data,
                &data->roles[i]);
  }
  free_unused_columns(task, data);
}
