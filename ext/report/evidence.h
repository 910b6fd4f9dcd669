// What the report has found in a table. It is gathered first, by the code of the table functions,
// and each section of the page then reads it.
#ifndef OUTLIER_REPORT_EVIDENCE_H
#define OUTLIER_REPORT_EVIDENCE_H

#include "stats/series/event_list.h"
#include "tables/cell_query.h"
#include "tables/column_summary.h"

// The dataset has the two roles of a CellQuery, and then this one.
enum { ROLE_WHOLE_ROW = ROLE_PREDICTORS + 1 };

// Why a cell is doubted. The first three are errors, and the others may well be true.
typedef enum {
  DOUBT_OUTLIER,
  DOUBT_SENTINEL,
  DOUBT_UNREADABLE,
  DOUBT_IN_TIME,
  DOUBT_IN_ROW,
  DOUBT_COUNT
} Doubt;

typedef struct {
  int32_t row;
  double severity;
  double expected; // NaN if there is none
} Suspect;

enum { KEPT_SUSPECTS = 8 };

// Starts zeroed.
typedef struct {
  int64_t count;                // of all that were found
  Suspect worst[KEPT_SUSPECTS]; // the worst first
} Suspects;

static inline int suspects_kept(const Suspects *list) {
  return (int)min_int(list->count, KEPT_SUSPECTS);
}

INTERNAL void suspects_add(Suspects *list, Suspect suspect);

// The kept suspect in a row, or NULL.
INTERNAL Suspect *suspect_in_row(Suspects *list, int32_t row);

typedef struct {
  const Column *column;
  ColumnSummary summary;
  double clean_mean; // without the outliers and sentinels
  Suspects suspects[DOUBT_COUNT];

  // With order_by.
  EventList events;  // whose rows are positions in `series_rows`
  char *series_plot; // SVG
} ColumnEvidence;

typedef struct {
  Task *task;
  const Arguments *arguments;
  RuleSetting setting;
  Dataset data;

  int column_count;
  ColumnEvidence *columns; // as in ROLE_LISTED
  int *by_harm;            // their numbers, the most harmed by errors first

  GroupRows model_rows;  // those that were judged in context, and for rarity
  GroupRows series_rows; // those that were judged in time, in its order
  int32_t *sampled_rows; // what `model_rows` points to, if they are not all the rows

  Suspects rare_rows;              // each with the value expected in the column most to blame
  int rare_columns[KEPT_SUSPECTS]; // and that column's number
} Evidence;

// Reads the source and examines it. The evidence starts zeroed but for its task, arguments and
// setting, and is ended whether or not this succeeds.
INTERNAL bool gather_evidence(Evidence *evidence);
INTERNAL void evidence_end(Evidence *evidence);

// Steps of that.
INTERNAL void examine_series(Evidence *evidence);
INTERNAL void examine_rare_rows(Evidence *evidence);

// Whether the rule flags a value of the column.
static inline bool is_flagged_by_rule(const ColumnEvidence *found, double x) {
  return found->summary.outliers > 0 && side_is_outlier(fences_side(&found->summary.fences, x));
}

INTERNAL bool row_has_outlier(const Evidence *evidence, int32_t row);

static inline int64_t count_errors(const ColumnEvidence *found) {
  return found->suspects[DOUBT_OUTLIER].count + found->suspects[DOUBT_SENTINEL].count +
         found->suspects[DOUBT_UNREADABLE].count;
}

// How far the errors move the mean, relative to the size of the values; -1 if there are none.
INTERNAL double harm_to_column(const ColumnEvidence *found);

static inline bool has_news_in_time(const ColumnEvidence *found) {
  return found->suspects[DOUBT_IN_TIME].count > 0 || found->events.count > 0;
}

#endif
