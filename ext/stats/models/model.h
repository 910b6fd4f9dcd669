// Fitting a model of rows, and judging rows by it, whatever its method.
#ifndef OUTLIER_STATS_MODELS_MODEL_H
#define OUTLIER_STATS_MODELS_MODEL_H

#include "stats/models/method.h"

// Room for the results of `rows` rows, in the arena.
INTERNAL Scoring scoring_room(Task *task, int32_t rows);

// Fits a model to some rows, and scores them. False if they are too few for the method, and on
// failure. The model is ended in either case.
INTERNAL bool model_fit(Task *task, Model *model, const Method *method, MethodSettings settings,
                        CompleteRows data, Scoring out);
INTERNAL void model_end(Model *model);

// Whether the method's models can judge other rows, and be stored. The calls below need that.
static inline bool method_keeps_model(const Method *method) { return method->fit != NULL; }

// A row that differs from a column that was constant gets the method's greatest score.
INTERNAL bool model_score(Task *task, const Model *model, CompleteRows data, Scoring out);
INTERNAL double model_score_row(const Model *model, const double *row);

INTERNAL void model_encode(const Model *model, ByteWriter *writer);

// False if the bytes are not a sound model, and on failure. The model is ended in either case.
INTERNAL bool model_decode(Task *task, Model *model, int columns, ByteReader *reader);

#endif
