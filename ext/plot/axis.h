// A linear or logarithmic scale from values to positions, and its ticks: round numbers, or dates.
#ifndef OUTLIER_PLOT_AXIS_H
#define OUTLIER_PLOT_AXIS_H

#include "plot/text.h"
#include "stats/extent.h"

enum { AXIS_SECONDS_PER_DAY = 86400 };

#define NOTHING_TO_PLOT "no finite values to plot"

// Gives the name of a row, from 0.
typedef struct {
  Label (*name_of)(void *context, int64_t row);
  void *context;
  int64_t count;
} RowNames;

typedef struct {
  bool is_date;          // Unix time, shown in UTC
  bool is_whole;         // in whole numbers or days, so that no tick falls between them
  const RowNames *names; // if set, the values are rows from 1, and ticks show their names
  bool is_log;
  int64_t off_scale; // the values so far that a log axis has no place for
} AxisKind;

// What the axis is linear in: the value or, on a log axis, its logarithm.
static inline double axis_coordinate(const AxisKind *kind, double x) {
  if (!kind->is_log) return x;
  return x <= 0 ? -INFINITY : log10(x);
}

// Makes room for a value in an extent of coordinates.
static inline void axis_include(Extent *extent, AxisKind *kind, double x) {
  if (kind->is_log && x <= 0) kind->off_scale++;
  extent_include(extent, axis_coordinate(kind, x));
}

// Clears `is_whole` if x has a fraction. From 2^52 on, no double has one.
static inline void axis_kind_include(AxisKind *kind, double x) {
  double units = kind->is_date ? x / AXIS_SECONDS_PER_DAY : x;
  bool has_fraction = fabs(units) < 0x1p52 && units != (double)(int64_t)units;
  if (has_fraction) kind->is_whole = false;
}

typedef struct {
  AxisKind kind;
  Extent extent;     // of coordinates, with a margin around the data
  double start, end; // the positions of its ends
  double scale;      // the change in position as half the coordinate grows by 1
} Axis;

// An axis that shows an extent of coordinates with a margin, from the position `start` to `end`.
INTERNAL Axis axis_over(Extent data, AxisKind kind, double start, double end);

// Starts an axis of counts at 0 or, if it is a log axis, somewhat below 1.
INTERNAL void axis_start_at_zero(Axis *axis);

// The coordinate is not NaN. What lies beyond the axis, such as an infinity, is put on its end.
static inline double axis_place(const Axis *axis, double coordinate) {
  double within = extent_clamp(axis->extent, coordinate);
  return axis->start + (within / 2 - axis->extent.low / 2) * axis->scale;
}

static inline double axis_position(const Axis *axis, double x) {
  return axis_place(axis, axis_coordinate(&axis->kind, x));
}

enum { MAX_TICKS = 12 };

typedef struct {
  double value;
  Label label;
  char date[16]; // a second line, where the label is a time on a new day
} Tick;

typedef struct {
  int count;
  Tick at[MAX_TICKS];
} Ticks;

// The room that a tick needs: `gap`, and `per_width` for each unit of its label's width.
typedef struct {
  double gap, per_width;
  CharacterWidth *measure;
} TickRoom;

// The finest round ticks whose labels have room.
INTERNAL void axis_ticks(const Axis *axis, TickRoom room, Ticks *ticks);

// A round step is 1, 2 or 5 times a power of ten. They are numbered in order of size: step -1 is
// 0.5, step 0 is 1, and step 3 is 10.
INTERNAL int round_step_at_least(double size);

// The double nearest to the step's size times `multiple`.
INTERNAL double round_step_times(int step, int64_t multiple);

// A value as a tooltip shows it.
INTERNAL Label axis_label(const Axis *axis, double x);

// Ticks on round times, days, months and years, by SQLite's calendar.

// Steps are numbered from the shortest.
INTERNAL int date_step_at_least(double seconds);
INTERNAL void date_ticks(Extent extent, int step, Ticks *ticks);

// In ISO 8601, without a time that is midnight.
INTERNAL Label date_label(double seconds);

#endif
