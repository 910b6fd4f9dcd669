// A profile: what is known about a kind of table, as the option using_profile states it. It is
// taken as true, and the rest is inferred from the cells. It may come from an untrusted file.
#ifndef OUTLIER_DATASET_PROFILE_H
#define OUTLIER_DATASET_PROFILE_H

#include "dataset/row_rule.h"
#include "sql/cell_set.h"
#include "text/date_style.h"

enum { MAX_PROFILE_RULES = 500, MAX_MISSING_VALUES = 1000 };

typedef enum {
  KIND_EMPTY,
  KIND_ID,
  KIND_TIME,
  KIND_MEASUREMENT,
  KIND_CATEGORY,
  KIND_TEXT
} ColumnKind;

// These give NULL past the last. A mark's index is its distance from MARK_POINT.
INTERNAL const char *kind_name(int kind);
INTERNAL const char *decimal_mark_name(int index);

// The numbers and words that mean missing. Starts zeroed.
typedef struct {
  int count;
  int64_t capacity;
  struct MissingValue {
    char *word;
    double number; // NaN if the word spells none
  } * values;
} MissingValues;

// `list` is the option missing_values, or a null pointer. Adds to what `out` has.
INTERNAL void read_missing_values(Task *task, sqlite3_value *list, MissingValues *out);
INTERNAL void add_missing_value(Task *task, MissingValues *missing, const char *word);
INTERNAL void missing_values_end(MissingValues *missing);

// `number` is what the cell spells, or NaN.
INTERNAL bool is_listed_missing(const MissingValues *missing, Cell cell, double number);

// Values that match a cell by its spelling or by its number, so that '5' matches 5.
typedef struct {
  CellSet keys;
  int32_t *becomes; // by key: an entry of the profile's `targets`
  int64_t capacity;
} StatedValues;

// The entry of `keys` that a cell matches, or NO_ENTRY. `number` is how it was read, or NaN.
INTERNAL int32_t find_stated_value(const StatedValues *stated, Cell cell, double number);

typedef struct {
  bool has_kind, is_required, is_in_rule;
  ColumnKind kind;
  Unit unit;            // none if it is not stated
  int mark;             // MARK_ANY if it is not stated
  DateOrder date_order; // likewise
  double low, high;     // NaN if not stated; Unix time for a date
  bool bounds_are_dates;
  double decimals; // NaN if not stated
  MissingValues missing;
  StatedValues allowed, aliases;
} ColumnProfile;

// Whether bounds or rules need its cells as numbers or times.
static inline bool is_constrained(const ColumnProfile *profile) {
  return profile->is_in_rule || !isnan(profile->low) || !isnan(profile->high);
}

static inline bool is_out_of_bounds(const ColumnProfile *profile, double x) {
  return x < profile->low || x > profile->high;
}

// Starts zeroed.
typedef struct {
  bool is_given;
  int column_count;
  ColumnProfile *columns; // by column of the source, given or not
  CellSet targets;        // what aliases become
  RowRule *rules;
  ColumnList *uniques;
  int rule_count, unique_count;
} Profile;

// `table` names the table of the profile; a null pointer gives one that states nothing.
INTERNAL void profile_read(Task *task, sqlite3_value *table, const Source *source,
                           Profile *profile);
INTERNAL void profile_end(Profile *profile);

#endif
