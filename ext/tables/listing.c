#include "tables/listing.h"

#include "dataset/column_lists.h"
#include "sql/cell_tuple.h"
#include "text/names.h"

static int32_t same_row(const void *listing, int64_t index) {
  (void)listing;
  return (int32_t)index;
}

bool listing_read(Task *task, const DatasetRequest *request, Listing *listing) {
  if (!dataset_read(task, request, &listing->data)) return false;
  listing->base.count = listing->data.rows;
  listing->base.weight = listing->data.rows * (listing->data.column_count + 1);
  listing->row_at = same_row;
  return true;
}

void listing_end(Listing *listing) {
  row_checker_end(&listing->checker);
  dataset_end(&listing->data);
}

ColumnList columns_to_list(Task *task, const Arguments *arguments, const Source *source) {
  sqlite3_value *names = argument(arguments, "arg_columns");
  const char *list = names ? read_text(task, names) : NULL;
  if (!list || names_nearly_equal(list, "*")) return (ColumnList){0};
  return source_columns(task, source, list);
}

static Cell tuple_cell(Task *task, TableResult *result, const Cell *cells, int count) {
  return count == 1 ? cells[0] : table_json(result, tuple_as_json(task, cells, count));
}

Cell group_cell(Task *task, Listing *listing, int32_t group) {
  const Dataset *data = &listing->data;
  if (data->group_by.count == 0) return NULL_CELL;
  return tuple_cell(task, &listing->base, cell_set_tuple(&data->group_values, group),
                    data->group_by.count);
}

Cell get_row_id(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  Listing *listing = (Listing *)result;
  Cell key[MAX_KEY_COLUMNS];
  key[0] = NULL_CELL;
  dataset_key(&listing->data, listing->row_at(listing, row), &listing->key_cursor, key);
  return tuple_cell(task, result, key, listing->data.key.count);
}

Cell get_row_group(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  Listing *listing = (Listing *)result;
  return group_cell(task, listing, dataset_group_of(&listing->data, listing->row_at(listing, row)));
}

// One name as it is, and several as the list that key_column would take.
Cell get_key_name(Task *task, TableResult *result, int64_t row, int variant) {
  (void)row, (void)variant;
  const Dataset *data = &((const Listing *)result)->data;
  if (data->key.count == 1) return text_cell(data->source.columns[data->key.columns[0]].name);
  sqlite3_str *names = sqlite3_str_new(NULL);
  for (int i = 0; i < data->key.count; i++) {
    if (i > 0) sqlite3_str_appendall(names, ", ");
    append_name(names, data->source.columns[data->key.columns[i]].name);
  }
  return table_text(result, task_finish_text(task, names));
}

Cell get_row_check(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  Listing *listing = (Listing *)result;
  WantedRows wanted = {listing->row_at, listing, result->count};
  return row_check_at(task, &listing->checker, &listing->data, wanted,
                      listing->row_at(listing, row));
}
