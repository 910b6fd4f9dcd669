// outlier_check(source [, columns]): a row for each finding.
#include "checks/checks.h"
#include "dataset/column_lists.h"
#include "tables/listing.h"
#include "tables/tables.h"

typedef struct {
  Listing listing;
  Inspection inspection;
} CheckResult;

static const Finding *finding_at(const void *result, int64_t index) {
  return &((const CheckResult *)result)->inspection.findings.items[index];
}

// The listing knows only of rows, so a finding on a whole column passes for one in the first.
static int32_t row_of_finding(const void *result, int64_t index) {
  return (int32_t)max_int(finding_at(result, index)->row, 0);
}

enum { OF_ROW_ID, OF_GROUP, OF_ROW_CHECK };

static Cell get_of_row(Task *task, TableResult *result, int64_t index, int variant) {
  static ColumnGetter *const getters[] = {get_row_id, get_row_group, get_row_check};
  if (finding_at(result, index)->row == EVERY_ROW) return NULL_CELL;
  return getters[variant](task, result, index, 0);
}

enum {
  FINDING_COL,
  FINDING_VALUE,
  FINDING_CAUSE,
  FINDING_CONFIDENCE,
  FINDING_SUGGESTION,
  FINDING_IS_SURE,
  FINDING_REPLACEMENT,
  FINDING_REASON
};

static Cell get_finding_field(Task *task, TableResult *result, int64_t index, int variant) {
  (void)task;
  const Finding *finding = finding_at(result, index);
  const ColumnSet *columns = &((const CheckResult *)result)->inspection.columns;
  const Column *column = finding->column == EVERY_COLUMN ? NULL : columns->columns[finding->column];
  if (variant == FINDING_REPLACEMENT)
    variant = finding->is_sure ? FINDING_SUGGESTION : FINDING_VALUE;
  switch (variant) {
  case FINDING_COL:
    return column ? text_cell(column->name) : NULL_CELL;
  case FINDING_VALUE:
    return column && finding->row != EVERY_ROW
               ? column_cell(column, finding->row, &((Listing *)result)->cursor)
               : NULL_CELL;
  case FINDING_CAUSE:
    return text_cell(cause_name(finding->cause));
  case FINDING_CONFIDENCE:
    return real_cell(round(1000 * finding->confidence) / 1000);
  case FINDING_SUGGESTION:
    return finding->suggestion;
  case FINDING_IS_SURE:
    return integer_cell(finding->is_sure);
  default:
    return text_cell(finding->reason);
  }
}

static const ResultColumn CHECK_COLUMNS[] = {
    {"row_id", get_of_row, OF_ROW_ID, .is_join_key = true},
    {"grp", get_of_row, OF_GROUP, .is_join_key = true},
    {"col", get_finding_field, .variant = FINDING_COL},
    {"value", get_finding_field, .variant = FINDING_VALUE},
    {"cause", get_finding_field, .variant = FINDING_CAUSE},
    {"confidence", get_finding_field, .variant = FINDING_CONFIDENCE},
    {"suggestion", get_finding_field, .variant = FINDING_SUGGESTION},
    {"is_sure", get_finding_field, .variant = FINDING_IS_SURE},
    {"replacement", get_finding_field, .variant = FINDING_REPLACEMENT},
    {"reason", get_finding_field, .variant = FINDING_REASON},
    {"key_name", .get = get_key_name},
    {"row_check", get_of_row, .variant = OF_ROW_CHECK},
};

static const Option CHECK_ARGUMENTS[] = {SOURCE_ARGUMENT, {.name = "arg_columns"}, CHECK_OPTIONS};

static void keep_findings_in(Inspection *inspection, ColumnList wanted) {
  Findings *findings = &inspection->findings;
  int64_t kept = 0;
  for (int64_t i = 0; i < findings->count; i++) {
    int column = findings->items[i].column;
    if (column == EVERY_COLUMN) continue;
    if (!column_list_has(wanted, inspection->columns.columns[column]->index)) continue;
    findings->items[kept++] = findings->items[i];
  }
  findings->count = kept;
}

static void compute_check(Task *task, const Arguments *arguments, TableResult *base) {
  CheckResult *result = (CheckResult *)base;
  DatasetRequest request = check_request(arguments);
  if (!listing_read(task, &request, &result->listing)) return;
  ColumnList wanted = columns_to_list(task, arguments, &result->listing.data.source);
  run_checks(task, arguments, &result->listing.data, &result->inspection);
  if (wanted.count > 0) keep_findings_in(&result->inspection, wanted);
  sqlite3_free(wanted.columns);
  result->listing.row_at = row_of_finding;
  base->count = result->inspection.findings.count;
  base->weight += base->count * (int64_t)(sizeof(Finding) / sizeof(double));
}

static void release_check(TableResult *base) {
  CheckResult *result = (CheckResult *)base;
  inspection_end(&result->inspection);
  listing_end(&result->listing);
}

void define_outlier_check(Registry *registry) {
  static const TableFunction function = {.name = "outlier_check",
                                         .columns = CHECK_COLUMNS,
                                         .column_count = COUNT_OF(CHECK_COLUMNS),
                                         .options = CHECK_ARGUMENTS,
                                         .option_count = COUNT_OF(CHECK_ARGUMENTS),
                                         .result_size = sizeof(CheckResult),
                                         .compute = compute_check,
                                         .release = release_check};
  define_table_function(registry, &function);
}
