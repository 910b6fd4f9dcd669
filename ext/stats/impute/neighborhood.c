#include "stats/impute/neighborhood.h"

// In standard deviations: the difference assumed where either row lacks a feature, and the distance
// added to every neighbour's, so that an exact copy has a finite weight.
#define UNKNOWN_DIFFERENCE 0.25F
#define LEAST_DISTANCE 0.01F

// Sets the nearness of each neighbour: 1 over the mean difference in the features, each weighted
// by its importance.
VECTORIZED static void measure_nearness(FeatureRows observed, const float *importance,
                                        const float *row, const NeighborList *neighbors,
                                        float *restrict nearness) {
  for (int i = 0; i < neighbors->count; i++) nearness[i] = LEAST_DISTANCE;
  for (ptrdiff_t first = 0; first < observed.width; first += FEATURE_LANES) {
    for (int i = 0; i < neighbors->count; i++) {
      const float *other = feature_row(observed, neighbors->rows[i]) + first;
      float terms[FEATURE_LANES];
      LANE_LOOP
      for (ptrdiff_t f = 0; f < FEATURE_LANES; f++) {
        float difference = fabsf(row[first + f] - other[f]);
        terms[f] = isnan(difference) ? UNKNOWN_DIFFERENCE : difference;
      }
      LANE_LOOP
      for (ptrdiff_t f = 0; f < FEATURE_LANES; f++) terms[f] *= importance[first + f];
      nearness[i] += sum_of_lanes(terms);
    }
  }
  for (int i = 0; i < neighbors->count; i++) nearness[i] = 1 / nearness[i];
}

Neighborhood describe_neighbors(const TrainingRows *training, const Forest *forest,
                                const float *row, const NeighborList *neighbors) {
  Neighborhood means = {0};
  if (neighbors->count == 0) return means;
  float nearness[MAX_NEIGHBORS];
  measure_nearness(training->observed, forest->importance, row, neighbors, nearness);
  double total_weight = 0;
  double squares = 0;
  for (int i = 0; i < neighbors->count; i++) {
    double response = *last_in_row(training->observed, neighbors->rows[i]);
    double residual = training->residuals[neighbors->rows[i]];
    double weight = nearness[i] * nearness[i] * nearness[i];
    means.response += response;
    means.residual += residual;
    means.near_response += weight * response;
    means.near_residual += weight * residual;
    total_weight += weight;
    squares += residual * residual;
  }
  means.response /= neighbors->count;
  means.residual /= neighbors->count;
  means.near_response /= total_weight;
  means.near_residual /= total_weight;
  double variance = squares / neighbors->count - means.residual * means.residual;
  means.residual_variance = max_real(variance, 0);
  return means;
}

int32_t vote_of_neighbors(const TrainingRows *training, const Forest *forest, const float *row,
                          const NeighborList *neighbors) {
  float nearness[MAX_NEIGHBORS];
  measure_nearness(training->observed, forest->importance, row, neighbors, nearness);
  int32_t classes[MAX_NEIGHBORS] = {0};
  float votes[MAX_NEIGHBORS] = {0};
  int class_count = 0;
  int leader = 0;
  for (int i = 0; i < neighbors->count; i++) {
    int32_t choice = training->classes[neighbors->rows[i]];
    int entry = 0;
    while (entry < class_count && classes[entry] != choice) entry++;
    if (entry == class_count) classes[class_count++] = choice;
    votes[entry] += nearness[i];
    if (votes[entry] > votes[leader]) leader = entry;
  }
  return classes[leader];
}
