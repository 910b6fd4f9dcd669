// What the functions on series share: their arguments.
#ifndef OUTLIER_TABLES_SERIES_INPUT_H
#define OUTLIER_TABLES_SERIES_INPUT_H

#include "dataset/series_rows.h"
#include "stats/series/baseline.h"

// clang-format off
#define SERIES_ARGUMENTS SOURCE_ARGUMENT, {.name = "arg_time"}, {.name = "arg_columns"}
#define SERIES_MODEL_OPTIONS {.name = "cycle"}, {.name = "predictors"}
// clang-format on

// Asks for the columns and the predictors, in the order of the time. Fails if no time was given.
INTERNAL DatasetRequest series_request(Task *task, const Arguments *arguments);

// The option `cycle`: a period in the units of the dataset's times, NO_CYCLE or FIND_CYCLES.
INTERNAL double read_cycle(Task *task, const Dataset *data, const Arguments *arguments);

#endif
