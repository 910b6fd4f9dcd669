// outlier_summary(source [, columns [, rule [, k]]]): a row for each group and column.
#include "tables/column_summary.h"
#include "tables/listing.h"
#include "tables/tables.h"

typedef struct {
  Listing listing;
  RuleSetting setting;
  ColumnSummary *summaries;
} SummaryResult;

static const Column *summarized_column(const SummaryResult *result, int64_t row) {
  const ColumnSet *columns = &result->listing.data.roles[0];
  return columns->columns[row % columns->count];
}

static int32_t summarized_group(const SummaryResult *result, int64_t row) {
  return (int32_t)(row / result->listing.data.roles[0].count);
}

static Cell get_summary_group(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  SummaryResult *result = (SummaryResult *)base;
  return group_cell(task, &result->listing, summarized_group(result, row));
}

static Cell get_summary_name(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task, (void)variant;
  return text_cell(summarized_column((SummaryResult *)base, row)->name);
}

// For these two, the variant is the offset of a member of ColumnSummary.
static const void *summary_member(const TableResult *base, int64_t row, int offset) {
  return (const char *)&((const SummaryResult *)base)->summaries[row] + offset;
}

static Cell get_summary_count(Task *task, TableResult *base, int64_t row, int offset) {
  (void)task;
  return integer_cell(*(const int64_t *)summary_member(base, row, offset));
}

static Cell get_summary_figure(Task *task, TableResult *base, int64_t row, int offset) {
  (void)task;
  return real_or_null(*(const double *)summary_member(base, row, offset));
}

static Cell get_summary_note(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  const SummaryResult *result = (const SummaryResult *)base;
  GroupRows rows = dataset_group(&result->listing.data, summarized_group(result, row));
  return table_text(base, summary_note(task, &result->summaries[row],
                                       summarized_column(result, row), rows, result->setting.rule));
}

static const ResultColumn SUMMARY_COLUMNS[] = {
    {"grp", get_summary_group, .is_join_key = true},
    {"col", get_summary_name, .is_join_key = true},
    {"n", get_summary_count, .variant = offsetof(ColumnSummary, n)},
    {"missing", get_summary_count, .variant = offsetof(ColumnSummary, missing)},
    {"unreadable", get_summary_count, .variant = offsetof(ColumnSummary, unreadable)},
    {"min", get_summary_figure, .variant = offsetof(ColumnSummary, min)},
    {"q1", get_summary_figure, .variant = offsetof(ColumnSummary, q1)},
    {"median", get_summary_figure, .variant = offsetof(ColumnSummary, median)},
    {"q3", get_summary_figure, .variant = offsetof(ColumnSummary, q3)},
    {"max", get_summary_figure, .variant = offsetof(ColumnSummary, max)},
    {"mean", get_summary_figure, .variant = offsetof(ColumnSummary, mean)},
    {"sd", get_summary_figure, .variant = offsetof(ColumnSummary, sd)},
    {"low", get_summary_figure, .variant = offsetof(ColumnSummary, fences.low)},
    {"high", get_summary_figure, .variant = offsetof(ColumnSummary, fences.high)},
    {"outliers", get_summary_count, .variant = offsetof(ColumnSummary, outliers)},
    {"note", .get = get_summary_note},
    {"box_outliers", get_summary_count, .variant = offsetof(ColumnSummary, box_outliers)},
};

static const Option SUMMARY_OPTIONS[] = {
    SOURCE_ARGUMENT, {.name = "arg_columns"}, RULE_ARGUMENTS, DATASET_OPTIONS};

static void compute_summary(Task *task, const Arguments *arguments, TableResult *base) {
  SummaryResult *result = (SummaryResult *)base;
  const Dataset *data = &result->listing.data;
  result->setting = rule_setting_of(task, arguments);
  DatasetRequest request = summary_request(arguments, &result->setting);
  if (!listing_read(task, &request, &result->listing)) return;
  result->summaries = summarize_columns(task, data, &result->setting);
  base->count = (int64_t)data->group_count * data->roles[0].count;
}

static void release_summary(TableResult *base) {
  SummaryResult *result = (SummaryResult *)base;
  sqlite3_free(result->summaries);
  listing_end(&result->listing);
}

void define_outlier_summary(Registry *registry) {
  static const TableFunction function = {
      "outlier_summary",         SUMMARY_COLUMNS,       COUNT_OF(SUMMARY_COLUMNS), SUMMARY_OPTIONS,
      COUNT_OF(SUMMARY_OPTIONS), sizeof(SummaryResult), compute_summary,           release_summary};
  define_table_function(registry, &function);
}
