// outlier_summary(source [, columns [, rule [, k]]]): a row for each group and column.
#include "sql/result.h"
#include "tables/column_summary.h"
#include "tables/table_function.h"

enum { SUMMARY_GRP, SUMMARY_COL, SUMMARY_FIGURES, SUMMARY_NOTE = SUMMARY_FIGURES + FIGURE_COUNT };

typedef struct {
  TableResult base;
  RuleSetting setting;
  ColumnSummary *summaries;
} SummaryResult;

static void compute_summary(Task *task, const Options *options, TableResult *base) {
  SummaryResult *result = (SummaryResult *)base;
  Scan *scan = &base->scan;
  result->setting = option_rule_setting(task, options);
  if (!scan_run(task, scan, options, SCAN_FOR_SUMMARY)) return;
  result->summaries = summarize_columns(task, scan, &result->setting);
  base->count = (int64_t)scan->group_count * scan->column_count;
  // Notes quote unreadable cells; nothing else needs the rows any more.
  for (int i = 0; i < scan->column_count; i++) {
    if (!has_unreadable(&scan->columns[i])) scan_release_column(&scan->columns[i]);
  }
}

static void give_summary_column(sqlite3_context *context, Task *task, TableResult *base,
                                int64_t row, int column) {
  const SummaryResult *result = (const SummaryResult *)base;
  const ColumnSummary *summary = &result->summaries[row];
  Scan *scan = &base->scan;
  ScanColumn *summarized = &scan->columns[row % scan->column_count];
  if (column == SUMMARY_GRP) {
    result_group(context, task, scan, (int32_t)(row / scan->column_count));
  } else if (column == SUMMARY_COL) {
    result_cell(context, text_cell(scan_column_name(scan, summarized)));
  } else if (column == SUMMARY_NOTE) {
    Note note = summary_note(summary, summarized, result->setting.rule);
    if (*note.text) result_cell(context, text_cell(note.text));
  } else if (figure_is_count(column - SUMMARY_FIGURES)) {
    sqlite3_result_int64(context, (int64_t)summary->figures[column - SUMMARY_FIGURES]);
  } else {
    result_real(context, summary->figures[column - SUMMARY_FIGURES]);
  }
}

static void release_summary(TableResult *base) { sqlite3_free(((SummaryResult *)base)->summaries); }

void define_outlier_summary(Registry *registry) {
  static const TableFunction function = {"outlier_summary",
                                         "grp, col, " FIGURE_NAMES ", note",
                                         SUMMARY_NOTE + 1,
                                         .options = OPTION_BIT(ARG_COLUMNS) | OPTION_BIT(ARG_RULE) |
                                                    OPTION_BIT(ARG_K),
                                         sizeof(SummaryResult),
                                         compute_summary,
                                         give_summary_column,
                                         release_summary};
  define_table_function(registry, &function);
}
