#include "stats/models/method.h"

// Stored models name a method by its place here, so new ones go last.
static const Method METHODS[] = {
    {.name = "mahalanobis",
     .takes = {.score_threshold = true},
     .scaling = SCALING_SD,
     .ignores_scale = true,
     .greatest_score = INFINITY,
     .fit = mahalanobis_fit,
     .score_points = mahalanobis_score_points,
     .score_point = mahalanobis_score_point,
     .encode = mahalanobis_encode,
     .decode = mahalanobis_decode,
     .describe = mahalanobis_describe},
    {.name = "mcd",
     .takes = {.score_threshold = true},
     .scaling = SCALING_ROBUST,
     .ignores_scale = true,
     .greatest_score = INFINITY,
     .fit = mcd_fit,
     .score_points = mahalanobis_score_points,
     .score_point = mahalanobis_score_point,
     .encode = mahalanobis_encode,
     .decode = mahalanobis_decode,
     .describe = mahalanobis_describe},
    {.name = "iforest",
     .takes = {.score_threshold = true, .n_trees = true},
     .scaling = SCALING_SD,
     .ignores_scale = true,
     .greatest_score = 1,
     .fit = iforest_fit,
     .score_points = iforest_score_points,
     .score_point = iforest_score_point,
     .find_cutoff = iforest_cutoff,
     .encode = iforest_encode,
     .decode = iforest_decode,
     .describe = iforest_describe},
    {.name = "lof",
     .takes = {.score_threshold = true, .n_neighbors = true},
     .scaling = SCALING_SD,
     .score_among = lof_score_among},
    {.name = "dbscan",
     .takes = {.n_neighbors = true, .eps = true},
     .scaling = SCALING_SD,
     .flags_noise = true,
     .score_among = dbscan_score_among},
    {.name = "kmeans",
     .takes = {.score_threshold = true, .n_clusters = true},
     .scaling = SCALING_SD,
     .greatest_score = INFINITY,
     .fit = kmeans_fit,
     .score_points = kmeans_score_points,
     .score_point = kmeans_score_point,
     .find_cutoff = kmeans_cutoff,
     .encode = kmeans_encode,
     .decode = kmeans_decode,
     .describe = kmeans_describe},
    {.name = "knn",
     .takes = {.score_threshold = true, .n_neighbors = true},
     .scaling = SCALING_ROBUST,
     .greatest_score = INFINITY,
     .fit = knn_fit,
     .score_points = knn_score_points,
     .score_point = knn_score_point,
     .find_cutoff = knn_cutoff,
     .encode = knn_encode,
     .decode = knn_decode,
     .describe = knn_describe},
    {.name = "trimmed",
     .takes = {.score_threshold = true},
     .scaling = SCALING_SD,
     .ignores_scale = true,
     .score_among = trimmed_score_among},
};

const Method *method_by_number(int number) {
  return number < COUNT_OF(METHODS) ? &METHODS[number] : NULL;
}

const Method *method_named(const char *name) {
  const Method *method = METHODS;
  while (strcmp(method->name, name) != 0) method++;
  return method;
}

int method_number(const Method *method) { return (int)(method - METHODS); }
