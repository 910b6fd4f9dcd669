// A linear scale from values to positions, and its ticks: round numbers, or dates.
#ifndef OUTLIER_PLOT_AXIS_H
#define OUTLIER_PLOT_AXIS_H

#include "plot/text.h"

// The finite values seen so far.
typedef struct {
  double low, high;
} Extent;

#define NO_EXTENT ((Extent){INFINITY, -INFINITY})

static inline void extent_include(Extent *extent, double x) {
  if (!(fabs(x) <= DBL_MAX)) return;
  extent->low = min_real(x, extent->low);
  extent->high = max_real(x, extent->high);
}
static inline bool extent_is_empty(Extent extent) { return extent.low > extent.high; }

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
} AxisKind;

static inline void axis_kind_include(AxisKind *kind, double x) {
  double units = kind->is_date ? x / 86400 : x;
  if (fabs(units) < 0x1p52 && units != (double)(int64_t)units) kind->is_whole = false;
}

typedef struct {
  AxisKind kind;
  Extent extent;     // with a margin around the data
  double start, end; // the positions of its ends
  double per_half;   // position for each unit of x / 2; halves cannot overflow
} Axis;

INTERNAL Axis axis_over(Extent data, AxisKind kind, double start, double end);

// Drops the margin below data that starts at 0.
INTERNAL void axis_start_at_zero(Axis *axis);

// x is not NaN. What lies beyond the axis, such as an infinity, is put on its end.
static inline double axis_position(const Axis *axis, double x) {
  double within = min_real(max_real(x, axis->extent.low), axis->extent.high);
  return axis->start + (within / 2 - axis->extent.low / 2) * axis->per_half;
}

enum { MAX_TICKS = 12 };

typedef struct {
  int count;
  struct {
    double value;
    Label label;
    char date[16]; // a second line, where the label is a time on a new day
  } at[MAX_TICKS];
} Ticks;

// The room that a tick needs: `gap`, and `per_width` for each unit of its label's width.
typedef struct {
  double gap, per_width;
  CharacterWidth *measure;
} TickRoom;

// As many as have room.
INTERNAL void axis_ticks(Task *task, const Axis *axis, TickRoom room, Ticks *ticks);

// A step of 1, 2 or 5 times a power of ten; they are numbered so that step 0 is 1.
INTERNAL int round_step_at_least(double size);
INTERNAL double round_step_times(int step, int64_t multiple);

// A value as a tooltip shows it.
INTERNAL Label axis_label(Task *task, const Axis *axis, double x);

#endif
