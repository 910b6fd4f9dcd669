// What outlier_summary and the report say of one column in one group.
#ifndef OUTLIER_TABLES_COLUMN_SUMMARY_H
#define OUTLIER_TABLES_COLUMN_SUMMARY_H

#include "dataset/scan.h"

// In the order of outlier_summary's columns; NaN where undefined.
enum {
  FIGURE_N,
  FIGURE_MISSING,
  FIGURE_UNREADABLE,
  FIGURE_MIN,
  FIGURE_Q1,
  FIGURE_MEDIAN,
  FIGURE_Q3,
  FIGURE_MAX,
  FIGURE_MEAN,
  FIGURE_SD,
  FIGURE_LOW,
  FIGURE_HIGH,
  FIGURE_OUTLIERS,
  FIGURE_COUNT
};

#define FIGURE_NAMES                                                                               \
  "n, missing, unreadable, min, q1, median, q3, max, mean, sd, low, high, outliers"

static inline bool figure_is_count(int figure) {
  return figure <= FIGURE_UNREADABLE || figure == FIGURE_OUTLIERS;
}

typedef struct {
  double figures[FIGURE_COUNT];
  int32_t first_unreadable; // a row, if there is one
  bool zero_spread, two_values, too_few;
} ColumnSummary;

// A summary for each group and column, the columns of a group together; for sqlite3_free().
INTERNAL ColumnSummary *summarize_columns(Task *task, const Scan *scan, const RuleSetting *setting);

typedef struct {
  char text[sizeof(CellText) + 64];
} Note;

// Empty if there is nothing to note.
INTERNAL Note summary_note(const ColumnSummary *summary, ScanColumn *column, const Rule *rule);

#endif
