// The methods that score rows by several columns at once, and what each must provide.
// A new method is a file in this folder and a row of the table in method.c.
#ifndef OUTLIER_STATS_MODELS_METHOD_H
#define OUTLIER_STATS_MODELS_METHOD_H

#include "stats/models/scaler.h"

typedef struct {
  int64_t seed;
  Scaling scaling;
  int trees, clusters, neighbors; // each 0 for the method's default
  double eps;                     // NaN for the default
} MethodSettings;

enum { NO_CLUSTER = 0 };

// The results, by point. Each array has room for whole tiles.
typedef struct {
  double *scores;
  int32_t *clusters; // from 1; NO_CLUSTER unless the method sets them
} Scoring;

typedef struct Method Method;

// A method as fitted to some rows.
typedef struct {
  const Method *method;
  int64_t rows; // that it was fitted to
  Scaler scaler;
  double cutoff;     // a score above it is an outlier's
  void *parameters;  // the method's own; NULL if it keeps none
  KeptMemory memory; // holds them
} Model;

// Sets the model's parameters from two or more points. False if they are too few, and on failure.
// The model keeps what this, or a decoder, leaves in the arena.
typedef bool FitModel(Task *task, Model *model, const Points *points,
                      const MethodSettings *settings);

// Scores any points. A point gets the same score from both, to the last bit.
typedef void ScorePoints(Task *task, const Model *model, const Points *points, Scoring out);
typedef double ScorePoint(const Model *model, const double *point);

// The cutoff that suits the scores of the points that the model was fitted to.
typedef double FindCutoff(Task *task, const Model *model, const Points *points, Scoring scoring);

// A method with no small model scores two or more points among themselves, and sets the cutoff.
// False if they are too few, and on failure. It may leave its work in the arena.
typedef bool ScoreAmong(Task *task, Model *model, const Points *points,
                        const MethodSettings *settings, Scoring out);

// The parameters as bytes, which must not depend on the last digits of libm's results. A decoder
// fails the reader for anything that scoring could not rely on.
typedef void EncodeModel(const Model *model, ByteWriter *writer);
typedef void DecodeModel(Task *task, Model *model, ByteReader *reader);

// Adds the method's own members to an open JSON object.
typedef void DescribeModel(const Model *model, sqlite3_str *json);

// The options that only some methods have a use for.
typedef struct {
  bool score_threshold, n_trees, n_neighbors, eps, n_clusters;
} MethodOptions;

struct Method {
  const char *name;
  MethodOptions takes;
  Scaling scaling;    // the default
  bool ignores_scale; // its scores are the same under any scaling
  bool flags_noise;   // an outlier is a point in no cluster, whatever its score
  double greatest_score;

  // Either this one, or all of those below it.
  ScoreAmong *score_among;

  FitModel *fit;
  ScorePoints *score_points;
  ScorePoint *score_point;
  FindCutoff *find_cutoff; // NULL if fit() and decode() set the cutoff
  EncodeModel *encode;
  DecodeModel *decode;
  DescribeModel *describe;
};

// Stored models hold a method's number. method_by_number() is NULL past the last.
INTERNAL const Method *method_by_number(int number);
INTERNAL int method_number(const Method *method);

// `name` is one of the table's.
INTERNAL const Method *method_named(const char *name);

static inline MethodSettings method_defaults(const Method *method) {
  return (MethodSettings){.scaling = method->scaling, .eps = NAN};
}

INTERNAL FitModel mahalanobis_fit, mcd_fit, iforest_fit, kmeans_fit, knn_fit;
INTERNAL ScorePoints mahalanobis_score_points, iforest_score_points, kmeans_score_points,
    knn_score_points;
INTERNAL ScorePoint mahalanobis_score_point, iforest_score_point, kmeans_score_point,
    knn_score_point;
INTERNAL FindCutoff iforest_cutoff, kmeans_cutoff, knn_cutoff;
INTERNAL ScoreAmong lof_score_among, dbscan_score_among, trimmed_score_among;
INTERNAL EncodeModel mahalanobis_encode, iforest_encode, kmeans_encode, knn_encode;
INTERNAL DecodeModel mahalanobis_decode, iforest_decode, kmeans_decode, knn_decode;
INTERNAL DescribeModel mahalanobis_describe, iforest_describe, kmeans_describe, knn_describe;

#endif
