// What outlier_cells and outlier_gaps are asked to find and how to replace it, and the options and
// the dataset that the two have in common.
#ifndef OUTLIER_TABLES_CELL_QUERY_H
#define OUTLIER_TABLES_CELL_QUERY_H

#include "stats/rules/how.h"
#include "tables/cell_listing.h"

typedef enum { WINDOW_NONE, WINDOW_RADIUS, WINDOW_LOOKBACK } WindowKind;

typedef struct {
  WindowKind kind;
  bool is_in_time;
  double size; // in rows, or in the units of the dataset's times
} Window;

typedef struct {
  RuleSetting setting;
  bool in_context;     // k is then that of the rule 'context'; the rule serves only for statistics
  bool has_stored_fit; // which then judges every cell
  Fit stored_fit;
  Window window;

  How how_low, how_high; // their kinds are NULL for the repairs of outlier_check
  How how_missing; // for sentinels too; its kind is NULL if missing cells are not to be listed
  double decimals; // NaN for the column's own
  int64_t seed;
} CellQuery;

// Under `auto`, the checks of numbers say why a cell is outside, and what it was.
INTERNAL bool is_explained_by_checks(const CellQuery *query);

// To a named rule and to a stored fit, a code is a number like any other.
INTERNAL bool judges_codes(const CellQuery *query);

// The roles of the dataset. It has no predictors unless the query needs a model.
// The checked columns are the listed ones and, under '*', the categories.
enum { ROLE_LISTED, ROLE_PREDICTORS, ROLE_CHECKED };

// `names` is the option predictors, or a null pointer.
INTERNAL Role predictors_role(sqlite3_value *names);

// clang-format off
#define CELL_QUERY_OPTIONS \
  DATASET_OPTIONS,         \
  {.name = "order_by"},    \
  {.name = "predictors"},  \
  {.name = "categories"},  \
  RANDOM_STATE_OPTION,     \
  DECIMALS_OPTION
// clang-format on

// A way to replace values, from an option; `title` is what messages call that.
INTERNAL How read_how_option(Task *task, const Arguments *arguments, sqlite3_value *value,
                             const char *title, bool for_gaps);

// Completes a query that has its rule and hows from the CELL_QUERY_OPTIONS, and describes the
// dataset that it needs.
INTERNAL DatasetRequest prepare_cell_query(Task *task, const Arguments *arguments,
                                           CellQuery *query);

// Keeps a replacement within the user's own bounds. An x that is NaN leaves the cell as it is,
// unless it lies beyond a bound.
INTERNAL void replace_within_bounds(const CellQuery *query, const Column *column, FoundCell *cell,
                                    double x, int places);

// The same for a number with the places of the column or of `decimals`, or for a level.
INTERNAL void replace_like_column(const CellQuery *query, const Column *column, FoundCell *cell,
                                  double x);

#endif
