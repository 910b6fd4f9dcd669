// Ticks on round times, days, months and years, by SQLite's calendar.
#ifndef OUTLIER_PLOT_DATE_TICKS_H
#define OUTLIER_PLOT_DATE_TICKS_H

#include "plot/axis.h"

// Steps are numbered from the shortest.
INTERNAL int date_step_at_least(double seconds);
INTERNAL void date_ticks(Extent extent, int step, Ticks *ticks);

// In ISO 8601, without a time that is midnight.
INTERNAL Label date_label(double seconds);

#endif
