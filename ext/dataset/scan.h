// The one pass over a source that every table function starts with: the keys, the groups, and the
// chosen columns as doubles. Rows are numbered as they were read.
#ifndef OUTLIER_DATASET_SCAN_H
#define OUTLIER_DATASET_SCAN_H

#include "dataset/source.h"
#include "sql/cell_log.h"
#include "sql/cell_set.h"
#include "sql/instant.h"
#include "sql/options.h"
#include "stats/grouping.h"
#include "tables/tables.h"

// An unreadable cell is a NaN with its sign bit set; a missing one is any other NaN.
static inline bool is_unreadable(double x) { return isnan(x) && signbit(x); }

typedef struct {
  int index;     // in the source
  bool is_named; // rather than found by '*'
  double *values;
  CellLog stored;
  int64_t missing, junk, ambiguous; // cells that spell nothing, and that have two readings
  unsigned char marks;
  bool has_sure_point; // one that cannot group thousands
  int64_t codes;       // cells like 02139
  int text_width; // of every number that is text; 0 if there is none, and below 0 if they differ
} ScanColumn;

static inline bool has_unreadable(const ScanColumn *column) {
  return column->junk + column->ambiguous > 0;
}

// Starts zeroed.
typedef struct {
  Source source;
  int64_t rows;

  int key; // a column of the source, or NO_COLUMN
  CellLog keys;
  bool counts_keys; // the keys are not in `keys` but count up from `first_key`
  int64_t first_key;

  int column_count;
  ScanColumn *columns;

  ColumnList group_by;
  CellSet group_values;
  int32_t *group_of; // by row, a tuple of `group_values`; NULL without groups

  int order_by;
  Wide *instants;

  // The rows, group after group, each by `order_by`.
  int32_t *arranged; // NULL if that is how they came
  int32_t *group_ends;
  int32_t group_count, largest_group;
} Scan;

typedef enum {
  SCAN_FOR_SUMMARY, // needs no key, and lets unreadable cells pass
  SCAN_FOR_CELLS,
  SCAN_FOR_MODEL // the response, if any, comes first; a column named twice is read twice
} ScanPurpose;

// A scan is ended whether or not it succeeded.
INTERNAL bool scan_run(Task *task, Scan *scan, const Options *options, ScanPurpose purpose);
INTERNAL void scan_end(Scan *scan);

// Free what is held for each row of one column, and of them all.
INTERNAL void scan_release_column(ScanColumn *column);
INTERNAL void scan_release_values(Scan *scan);

// Whether it read a column of the source.
INTERNAL bool scan_has_column(const Scan *scan, int index);

static inline GroupRows scan_group(const Scan *scan, int32_t group) {
  int32_t begin = group > 0 ? scan->group_ends[group - 1] : 0;
  return (GroupRows){scan->arranged, begin, scan->group_ends[group] - begin};
}

static inline const char *scan_column_name(const Scan *scan, const ScanColumn *column) {
  return scan->source.columns[column->index].name;
}

static inline void scan_copy_row(const Scan *scan, int64_t row, double *out) {
  for (int i = 0; i < scan->column_count; i++) out[i] = scan->columns[i].values[row];
}

static inline Cell scan_stored_cell(ScanColumn *column, int64_t row) {
  return cell_log_at(&column->stored, row, column->values[row]);
}

// A row's key; without one, its position from 1.
static inline Cell scan_key(Scan *scan, int64_t row) {
  return scan->counts_keys ? integer_cell(scan->first_key + row) : cell_log_at(&scan->keys, row, 0);
}

// Then the rows come in the order of their keys.
static inline bool scan_is_by_rowid(const Scan *scan) {
  return scan->source.is_stored && scan->key != NO_COLUMN &&
         scan->source.columns[scan->key].is_rowid;
}

// The steps of scan_run() that have files of their own.
INTERNAL void scan_read_rows(Task *task, Scan *scan);
INTERNAL void scan_arrange_rows(Task *task, Scan *scan);

#endif
