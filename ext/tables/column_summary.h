// What outlier_summary and the report say of one column in one group.
#ifndef OUTLIER_TABLES_COLUMN_SUMMARY_H
#define OUTLIER_TABLES_COLUMN_SUMMARY_H

#include "stats/rules/auto.h"
#include "tables/judging.h"

// The statistics are NaN where undefined.
typedef struct {
  int64_t n, missing, unreadable, outliers, box_outliers;
  double min, q1, median, q3, max, mean, sd;
  Fences fences;

  // For the note.
  ColumnTraits traits;
  int64_t codes; // which count as missing, and as outliers
  bool has_total;
  bool has_two_values, is_too_small; // the second: for the rule to flag anything
} ColumnSummary;

// The dataset for a summary of the argument arg_columns, which is its first role.
INTERNAL DatasetRequest summary_request(const Arguments *arguments, const RuleSetting *setting);

// A summary for each group and column, the columns of a group together; for sqlite3_free().
INTERNAL ColumnSummary *summarize_columns(Task *task, const Dataset *data,
                                          const RuleSetting *setting);

// What a reader should know before trusting the figures; "" if nothing. For sqlite3_free().
INTERNAL char *summary_note(Task *task, const ColumnSummary *summary, const Column *column,
                            GroupRows rows, const Rule *rule);

#endif
