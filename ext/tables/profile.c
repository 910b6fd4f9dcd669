// outlier_profile(source): a row for each thing that is learnt of a table.
#include "checks/learner.h"
#include "sql/table_function.h"
#include "tables/tables.h"

typedef struct {
  TableResult base;
  Dataset data;
  Statements statements;
} ProfileResult;

enum { PROFILE_COL, PROFILE_PROPERTY, PROFILE_VALUE, PROFILE_BECOMES, PROFILE_REASON };

static Cell get_profile_field(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task;
  const Statement *statement = &((const ProfileResult *)base)->statements.items[row];
  switch (variant) {
  case PROFILE_COL:
    return statement->column ? text_cell(statement->column->name) : NULL_CELL;
  case PROFILE_PROPERTY:
    return text_cell(statement->property);
  case PROFILE_VALUE:
    return statement->value;
  case PROFILE_REASON:
    return statement->reason;
  default:
    return NULL_CELL;
  }
}

static const ResultColumn PROFILE_COLUMNS[] = {
    {"col", get_profile_field, PROFILE_COL, .is_join_key = true},
    {"property", get_profile_field, .variant = PROFILE_PROPERTY},
    {"value", get_profile_field, .variant = PROFILE_VALUE},
    {"becomes", get_profile_field, .variant = PROFILE_BECOMES},
    {"reason", get_profile_field, .variant = PROFILE_REASON},
};

static const Option PROFILE_OPTIONS[] = {
    SOURCE_ARGUMENT, {.name = "key_column"}, READING_OPTIONS, RANDOM_STATE_OPTION};

static void compute_profile(Task *task, const Arguments *arguments, TableResult *base) {
  ProfileResult *result = (ProfileResult *)base;
  DatasetRequest request = check_request(arguments);
  request.needs_key = false;
  if (!dataset_read(task, &request, &result->data)) return;
  learn_profile(task, arguments, &result->data, &result->statements);
  base->count = result->statements.count;
  base->weight = result->data.rows * result->data.column_count;
}

static void release_profile(TableResult *base) {
  ProfileResult *result = (ProfileResult *)base;
  statements_end(&result->statements);
  dataset_end(&result->data);
}

void define_outlier_profile(Registry *registry) {
  static const TableFunction function = {.name = "outlier_profile",
                                         .columns = PROFILE_COLUMNS,
                                         .column_count = COUNT_OF(PROFILE_COLUMNS),
                                         .options = PROFILE_OPTIONS,
                                         .option_count = COUNT_OF(PROFILE_OPTIONS),
                                         .result_size = sizeof(ProfileResult),
                                         .compute = compute_profile,
                                         .release = release_profile};
  define_table_function(registry, &function);
}
