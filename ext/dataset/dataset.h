// A table or view, read once into columns that then never change. The caller describes what it
// wants in a DatasetRequest, and knows nothing of how rows are fetched or cells are read.
// Rows are numbered from 0, as they were read.
#ifndef OUTLIER_DATASET_DATASET_H
#define OUTLIER_DATASET_DATASET_H

#include "dataset/column.h"
#include "dataset/column_lists.h"
#include "sql/options.h"
#include "stats/grouping.h"
#include "stats/order/sample.h"
#include "text/date_style.h"

// The options that dataset_read() understands, for a function's table of options. The source's
// comes first there, and the others after the function's own positional arguments.
// clang-format off
#define SOURCE_ARGUMENT {.name = "arg_source"}
#define READING_OPTIONS                            \
  {.name = "missing_values"},                      \
  {"decimal_mark", .choice = decimal_mark_name},   \
  {"date_order", .choice = date_order_name},       \
  {.name = "exclude_columns"},                     \
  {.name = "using_profile"}
#define DATASET_OPTIONS {.name = "key_column"}, {.name = "group_by"}, READING_OPTIONS
// clang-format on

enum { MAX_ROLES = 4 };

// Columns that play one part, such as the predictors. '*' stands for the measurements, less the
// key, the groups, the time, exclude_columns, and the column of an earlier role that `is_single`.
// An unreadable cell is an error in a column that was named, and under '*' just has no value.
typedef struct {
  const char *title;       // for messages: "the response"; NULL for a role that is not used
  sqlite3_value *names;    // a list of columns or '*', as the user gave it; may be a null pointer
  ColumnList chosen;       // or else columns that the caller chose, and keeps
  bool is_required;        // it is an error if that gives no column
  bool is_single;          // it takes one name, and no '*'
  bool defaults_to_all;    // no names mean '*'
  bool is_model;           // at most MAX_MODEL_COLUMNS, among which a name may be repeated
  bool named_categories;   // a named column of text comes as levels, and is no error
  bool all_has_categories; // '*' takes the categories too, as levels
  bool takes_dates;        // a column of dates comes as times, and '*' takes it too
  bool all_is_everything;  // '*' takes every column, as numbers, levels or times by its kind
  bool needs_no_view;      // with that: only the kinds and the tallies are wanted
  bool is_lenient;         // no cell is an error; under an unknown decimal mark, none has a value
} Role;

typedef struct {
  const Arguments *arguments; // with SOURCE_ARGUMENT, and any of the DATASET_OPTIONS
  Role roles[MAX_ROLES];

  // The column that orders the rows of each group, if any. No cell of it may be missing, except in
  // a row that is blank throughout, or a row of totals. Those are then in no group.
  sqlite3_value *time;
  const char *time_title; // "order_by"
  bool time_is_lenient; // a missing or unreadable time is NaN, and its row comes last in its group

  sqlite3_value *categories; // a list of columns that come as levels whatever they hold; or NULL
  bool keeps_codes, keeps_totals; // as good cells, for a rule that must give R's answers
  const int *marks; // by column of the source, or NULL: decimal marks, unless the user states them
  bool needs_key;
  bool needs_fixed_order; // without a time, rows go by key, so that no index can change the result
} DatasetRequest;

// The columns of one role, in order.
typedef struct {
  int count;
  const Column **columns;
  bool is_named; // rather than found by '*'
} ColumnSet;

typedef struct {
  Source source;
  Profile profile;
  int64_t rows;
  ColumnSet roles[MAX_ROLES]; // as in the request
  const char **left_out;      // by column of the source: why '*' leaves it out; NULL if it does not

  ColumnList key; // empty if the source has none
  CellLog *keys;  // one for each of those columns

  // Without group_by there is one group. Otherwise they are numbered as they first come.
  ColumnList group_by;
  CellSet group_values;
  int32_t *group_of; // by row; NULL without group_by
  int32_t group_count, largest_group;
  int32_t *arranged, *group_ends; // see dataset_group()

  const Column *time_column; // NULL without a time
  const double *times;       // by row: Unix time for dates, and otherwise the numbers themselves
  bool times_are_dates;

  // What the above point to.
  Column *columns;
  int column_count;
  double *owned_times;
  sqlite3_stmt *snapshot; // held open, so that later reads of the source see the same rows
} Dataset;

// The dataset starts zeroed and must not be moved. It is ended whether or not it was read.
INTERNAL bool dataset_read(Task *task, const DatasetRequest *request, Dataset *data);
INTERNAL void dataset_end(Dataset *data);

// Part of the dataset's key, of the primary key or of a foreign key.
static inline bool is_key_column(const Dataset *data, int index) {
  const SourceColumn *column = &data->source.columns[index];
  return column->key_position > 0 || column->is_foreign || column_list_has(data->key, index);
}

// A group's rows, in the order of their times and then their keys, if that was asked for.
static inline GroupRows dataset_group(const Dataset *data, int32_t group) {
  assert(group >= 0 && group < data->group_count);
  int32_t begin = group > 0 ? data->group_ends[group - 1] : 0;
  return (GroupRows){data->arranged, begin, data->group_ends[group] - begin};
}

static inline int32_t dataset_group_of(const Dataset *data, int64_t row) {
  return data->group_of ? data->group_of[row] : 0;
}

// The finite values of one column in one group, copied to `scratch`.
INTERNAL void sample_of_group(Sample *sample, Task *task, const double *column, GroupRows group,
                              Scratch *scratch);

// Starts zeroed.
typedef struct {
  CellCursor of_column[MAX_KEY_COLUMNS];
} KeyCursor;

// Fills `key.count` cells.
static inline void dataset_key(const Dataset *data, int64_t row, KeyCursor *cursor, Cell *out) {
  for (int i = 0; i < data->key.count; i++)
    out[i] = cell_log_read(&data->keys[i], row, 0, &cursor->of_column[i]);
}

// For a message: a row's key or, without one, its position from 1.
INTERNAL CellText dataset_row_name(const Dataset *data, int64_t row);

// Adds "; this is in group ..." to the task's message, if it has one and there are groups.
INTERNAL void dataset_name_group(Task *task, const Dataset *data, int32_t group);

// A length of time that the user gave, as a duration or as a positive number, in the units of
// `times`. NaN if the option is not set.
INTERNAL double dataset_time_span(Task *task, const Dataset *data, const Arguments *arguments,
                                  const char *option);

// How many units of `times` make a second. Numbers are taken for Unix time, in the seconds,
// milliseconds, microseconds or nanoseconds that their size suggests.
INTERNAL double dataset_time_per_second(const Dataset *data);

#endif
