// The model of one column: a linear prediction, a forest that finds a row's neighbours, and a blend
// of what they predict that is chosen by their errors on rows that they have not seen.
#ifndef OUTLIER_STATS_IMPUTE_COLUMN_MODEL_H
#define OUTLIER_STATS_IMPUTE_COLUMN_MODEL_H

#include "stats/impute/forest.h"
#include "stats/impute/variable.h"

// Either model predicts a cell as if it had not seen its row. One that fills is best at missing
// cells, and one that judges at cells that have a value.
typedef enum { MODEL_FILLS, MODEL_JUDGES } ModelPurpose;

// The most rows that a model which judges is fitted to.
enum { JUDGE_ROWS = 4096 };

typedef struct ColumnModel ColumnModel;

// NULL on failure. The table must outlive the model.
INTERNAL ColumnModel *column_model_fit(Task *task, const Variables *table, int column,
                                       ModelPurpose purpose);
INTERNAL void column_model_free(ColumnModel *model);
INTERNAL bool column_model_has_features(const ColumnModel *model);

// Where a number is expected on one scale, in standard scores. The spread is right up to a factor.
// The row's gaps add their own variance to it.
typedef struct {
  float center, spread, gap_variance;
} Bell;

typedef struct {
  bool is_informed; // if not, the row offers nothing to go by, and the bells are the column's own
  Bell bells[SCALE_COUNT]; // of a number
  double level;            // of a category
  NeighborList neighbors;
} Prediction;

// Takes at most TREE_BATCH rows. Returns task_ok().
INTERNAL bool column_model_predict(const ColumnModel *model, Task *task, const CodedRows *rows,
                                   const int32_t *positions, int32_t count, Prediction *out);

// Marks the cells that are within so many usual spreads of their linear prediction on a scale,
// which costs a small part of a whole prediction. It marks none if the model has no features.
INTERNAL void mark_ordinary_cells(const ColumnModel *model, Task *task, const CodedRows *rows,
                                  int32_t count, VariableScale scale, double spreads,
                                  bool *is_ordinary);

// The level, or the number that is as likely to be too high as too low. That may lie outside the
// column's range.
INTERNAL double predicted_value(const ColumnModel *model, const Prediction *prediction);

// The share of a row's neighbours that have exactly this value.
INTERNAL double share_of_neighbors(const ColumnModel *model, const Prediction *prediction,
                                   double value);

// error_series.c: a model's errors in rows that are in order of time.
typedef struct {
  const ColumnModel *model;
  const Variables *table;
  int column;
  const double *times; // by row
} ErrorSeries;

// What the errors before and after them lead one to expect at some ascending positions. `errors`
// starts zeroed.
INTERNAL void expect_errors_in_time(Task *task, const ErrorSeries *series, const int32_t *positions,
                                    int32_t count, double *errors);

#endif
