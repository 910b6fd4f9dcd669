// What the functions on series share: their arguments, and the verdict on a cell.
#ifndef OUTLIER_TABLES_SERIES_INPUT_H
#define OUTLIER_TABLES_SERIES_INPUT_H

#include "dataset/series_rows.h"
#include "stats/series/baseline.h"
#include "tables/cell_listing.h"

// clang-format off
#define SERIES_ARGUMENTS SOURCE_ARGUMENT, {.name = "arg_time"}, {.name = "arg_columns"}
#define CYCLE_OPTION {.name = "cycle"}
// clang-format on

// Asks for the columns, in the order of the time. Fails if no time was given.
INTERNAL DatasetRequest series_request(Task *task, const Arguments *arguments);

// The option `cycle`: a period in the units of the dataset's times, NO_CYCLE or FIND_CYCLES.
INTERNAL double read_cycle(Task *task, const Dataset *data, const Arguments *arguments);

// The verdict on value x at position i. The score is k at the upper fence and -k at the lower, so
// it counts standard deviations.
INTERNAL FoundCell judge_against_baseline(double x, SeriesFences fences, int64_t i, double k);

#endif
