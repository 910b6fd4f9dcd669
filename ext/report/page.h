// Writing the page: its markup, the words that its sections share, and the sections.
#ifndef OUTLIER_REPORT_PAGE_H
#define OUTLIER_REPORT_PAGE_H

#include "report/evidence.h"
#include "sql/cell_label.h"

typedef struct {
  Task *task;
  sqlite3_str *html;
  const Evidence *evidence;
} Page;

// The format is markup, in which each @ stands for the next argument: any text, escaped.
INTERNAL void write_html(Page *page, const char *format, ...);

// "12,000"; and "1 value" or "2 values", for a noun whose plural ends in s.
INTERNAL Label count_label(int64_t count);
INTERNAL Label counted(int64_t count, const char *noun);

// "row 7", or the key's name and value.
INTERNAL Label row_label(const Page *page, int32_t row);

// A cell as it is stored, cut short if it is long.
INTERNAL Label stored_label(const Column *column, int32_t row);

// An estimate, with the column's unit and as many digits as the column's spread calls for.
INTERNAL Label estimate_label(const ColumnEvidence *found, double x);

// The column that stands at a place when the most harmed come first.
static inline const ColumnEvidence *column_by_harm(const Page *page, int place) {
  return &page->evidence->columns[page->evidence->by_harm[place]];
}

// In their order. A section with nothing to say writes nothing.
INTERNAL void write_findings(Page *page);
INTERNAL void write_cells_to_check(Page *page);
INTERNAL void write_rare_rows(Page *page);
INTERNAL void write_gaps(Page *page);
INTERNAL void write_series(Page *page);
INTERNAL void write_columns(Page *page);
INTERNAL void write_repair_sql(Page *page);

#endif
