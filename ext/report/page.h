// The report's page: the findings that it draws, the words that its sections share, and the
// sections. A finding that `is_sure` is one that the plan repairs, be that the default plan or the
// user's own.
#ifndef OUTLIER_REPORT_PAGE_H
#define OUTLIER_REPORT_PAGE_H

#include "checks/checks.h"
#include "sql/cell_label.h"
#include "stats/rules/rule.h"

// For a finding that a named rule or a plan lists with no confidence. Any check's finding wins.
#define UNKNOWN_CONFIDENCE DBL_MIN

typedef struct {
  int64_t repairs, doubts;
} FindingCounts;

// Of the finite numbers of a measurement. The statistics are NaN if there are none.
typedef struct {
  int64_t count;
  double least, median, greatest, mean, spread;
} Figures;

typedef struct {
  bool is_shown;       // the user asked for its findings
  bool is_measurement; // and it holds numbers that are neither the time nor the groups
  FindingCounts findings;
  Figures figures;
} PageColumn;

// Starts zeroed but for its task and arguments.
typedef struct {
  Task *task;
  const Arguments *arguments;
  sqlite3_str *html;

  Dataset data;
  Inspection inspection; // with the findings in order of row and column
  PageColumn *columns;   // as in the inspection
  FindingCounts findings;

  ColumnList named_columns; // none for all of them
  RuleSetting named_rule;   // whose `rule` is NULL unless the user chose one
  bool has_plan;
  CellSet applied_cells;  // the row and column of each cell that the plan has changed already
  CellLog applied_values; // and what it held before
  CellSet row_ids;        // see row_with_id()
  int32_t *row_of_id;
  CellCursor cursor; // for finding_value()
} Page;

// Reads the source and gets its findings. The page is ended whether or not this succeeds.
INTERNAL bool gather_findings(Page *page);
INTERNAL void page_end(Page *page);

// Makes the plan's changes the only repairs, and adds what else it lists.
INTERNAL void overlay_plan(Page *page, sqlite3_value *name);

// The row that a table function calls by this row_id, or NO_ENTRY.
INTERNAL int32_t row_with_id(Page *page, Cell row_id);

// What the cell held before any repair; NULL for a finding on a whole row or column.
INTERNAL Cell finding_value(Page *page, const Finding *finding);

// Sets values[row] to `x` in each row where the column has a finding.
INTERNAL void overwrite_findings(const Page *page, int column, double *values, double x);

// `values` is reordered.
INTERNAL Figures figures_of(Task *task, double *values, int64_t count);

static inline const Column *checked_column(const Page *page, int number) {
  assert(number >= 0 && number < page->inspection.columns.count);
  return page->inspection.columns.columns[number];
}

// NO_COLUMN if no such column was checked.
INTERNAL int checked_column_named(const Page *page, const char *name);

static inline bool has_findings(FindingCounts counts) { return counts.repairs + counts.doubts > 0; }

// Findings that are shown together: those of one cause, column and value, or those of one row.
typedef struct {
  const int32_t *findings; // their numbers, the weightiest first
  int32_t count;
  bool is_row;
} Entry;

typedef struct {
  Entry *items; // in the arena
  int32_t count;
  int32_t leading; // so many come first, being likely and no third of a column and cause
} Entries;

// Puts each repair, or each doubt, in one entry. The entries come in the order to show them in.
INTERNAL Entries make_entries(Page *page, bool of_repairs);

// The format is markup, in which each @ stands for the next argument: any text, escaped.
INTERNAL void write_html(Page *page, const char *format, ...);

// "12,000"; and "1 value" or "2 values", for a noun whose plural ends in s.
INTERNAL Label count_label(int64_t count);
INTERNAL Label counted(int64_t count, const char *noun);

// "row 7", or the key's name and value.
INTERNAL Label row_label(const Page *page, int32_t row);

// A cell, cut short if it is long; "(blank)" if it shows nothing.
INTERNAL Label short_label(Cell cell);

// A call of a table function on the report's source, for sqlite3_free().
typedef enum { QUERY_CHECK, QUERY_RULE, QUERY_EVENTS, QUERY_RARE_ROWS, QUERY_GAPS } Query;
INTERNAL char *query_text(Page *page, Query query);

// In their order. A section with nothing to say writes nothing.
INTERNAL void write_repairs_and_doubts(Page *page);
INTERNAL void write_rare_rows(Page *page);
INTERNAL void write_series(Page *page);
INTERNAL void write_what_was_checked(Page *page);
INTERNAL void write_histograms(Page *page);
INTERNAL void write_queries(Page *page);

#endif
