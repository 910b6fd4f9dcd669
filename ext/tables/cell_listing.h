// A result whose rows are cells, with the columns of outlier_cells. The cells are in the columns of
// the dataset's first role.
#ifndef OUTLIER_TABLES_CELL_LISTING_H
#define OUTLIER_TABLES_CELL_LISTING_H

#include "checks/finding.h"
#include "tables/listing.h"

// The column `side`.
typedef enum {
  FOUND_NOTHING,
  FOUND_LOW,
  FOUND_HIGH,
  FOUND_MISSING,
  FOUND_SENTINEL,
  FOUND_UNREADABLE
} FoundSide;

typedef enum {
  REPLACE_BY_ITSELF,
  REPLACE_BY_NULL,
  REPLACE_BY_REAL, // `replacement`
  REPLACE_BY_INTEGER,
  REPLACE_BY_LEVEL,
  REPLACE_BY_PREDICTION // only until replace_by_model() has made it
} ReplacementType;

typedef struct {
  int32_t row;
  int column; // in the role
  FoundSide finding;
  Cause cause;
  ReplacementType replacement_type;
  double score, low, high, replacement; // NaN where undefined
} FoundCell;

// The first member of such a function's result.
typedef struct {
  Listing listing;
  FoundCell *cells; // as many as the result has rows
  int64_t capacity;
} CellListing;

// Reads the dataset, and lists nothing yet.
INTERNAL bool cell_listing_read(Task *task, const DatasetRequest *request, CellListing *result);
INTERNAL void cell_listing_end(CellListing *result);

// The cell as it is kept, valid until the next addition; NULL on failure.
INTERNAL FoundCell *list_cell(Task *task, CellListing *result, FoundCell cell);

enum {
  CELL_COL,
  CELL_VALUE,
  CELL_SIDE,
  CELL_SCORE,
  CELL_LOW,
  CELL_HIGH,
  CELL_REPLACEMENT,
  CELL_CAUSE
};
INTERNAL ColumnGetter get_cell_field;

// clang-format off
#define CELL_COLUMNS CELL_COLUMNS_WITH(get_cell_field)
#define CELL_COLUMNS_WITH(get_replacement)                      \
  ROW_ID_COLUMNS,                                               \
  {"col", get_cell_field, .variant = CELL_COL},                 \
  {"value", get_cell_field, .variant = CELL_VALUE},             \
  {"side", get_cell_field, .variant = CELL_SIDE},               \
  {"score", get_cell_field, .variant = CELL_SCORE},             \
  {"low", get_cell_field, .variant = CELL_LOW},                 \
  {"high", get_cell_field, .variant = CELL_HIGH},               \
  {"replacement", get_replacement, .variant = CELL_REPLACEMENT}, \
  PLAN_COLUMNS
#define DECIMALS_OPTION \
  {"decimals", .number = {NULL, -15, 15, "a whole number from -15 to 15", NAN, .whole = true}}
// clang-format on

// The decimal places of a column's replacements: `decimals`, unless that is NaN, or else its own.
static inline int replacement_places(const Column *column, double decimals) {
  return isnan(decimals) ? column_places(column) : (int)decimals;
}

// Makes the replacement the number with these places that is nearest to x, and from `least` to
// `greatest`, either of which may be NaN. An x that is NaN leaves the cell as it is.
INTERNAL void replace_by_number(FoundCell *cell, double x, int places, double least,
                                double greatest);

// How far rounding can move the difference of two times. A comparison with a length of time allows
// for it, so that 0.6 and 0.8 are within 0.2 of each other.
static inline double rounding_between(double earlier, double later) {
  double rounding = 2 * DBL_EPSILON * max_real(fabs(earlier), fabs(later));
  return isfinite(rounding) ? rounding : 0;
}

// Whether the option max_gap, which is NaN if it is not set, leaves a gap unfilled.
static inline bool exceeds_max_gap(double earlier, double later, double max_gap) {
  return later - earlier > max_gap + rounding_between(earlier, later);
}

#endif
