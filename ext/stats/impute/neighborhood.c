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
  Neighborhood found = {0};
  if (neighbors->count == 0) return found;
  float nearness[MAX_NEIGHBORS];
  measure_nearness(training->observed, forest->importance, row, neighbors, nearness);
  // Sums are taken about one neighbour, so that a small variance keeps its digits.
  Outcome origin = training->outcomes[neighbors->rows[0]];
  float sums[OUTCOME_PARTS] = {0}, squares[OUTCOME_PARTS] = {0}, weighted[OUTCOME_PARTS] = {0};
  float total_weight = 0;
  for (int i = 0; i < neighbors->count; i++) {
    const Outcome *outcome = &training->outcomes[neighbors->rows[i]];
    float weight = max_real(nearness[i] * nearness[i] * nearness[i], FLT_MIN);
    total_weight += weight;
    for (int part = 0; part < OUTCOME_PARTS; part++) {
      float offset = outcome->parts[part] - origin.parts[part];
      sums[part] += offset;
      squares[part] += offset * offset;
      weighted[part] += weight * offset;
    }
  }
  for (int part = 0; part < OUTCOME_PARTS; part++) {
    float mean = sums[part] / (float)neighbors->count;
    found.mean.parts[part] = origin.parts[part] + mean;
    found.variance.parts[part] = fabsf(squares[part] / (float)neighbors->count - mean * mean);
    found.near_mean.parts[part] = origin.parts[part] + weighted[part] / total_weight;
  }
  return found;
}

double vote_of_neighbors(const TrainingRows *training, const Forest *forest, const float *row,
                         const NeighborList *neighbors) {
  float nearness[MAX_NEIGHBORS];
  measure_nearness(training->observed, forest->importance, row, neighbors, nearness);
  double choices[MAX_NEIGHBORS] = {NAN};
  float votes[MAX_NEIGHBORS] = {0};
  int choice_count = 0;
  int leader = 0;
  for (int i = 0; i < neighbors->count; i++) {
    double choice = training->values[neighbors->rows[i]];
    int entry = 0;
    while (entry < choice_count && choices[entry] != choice) entry++;
    if (entry == choice_count) choices[choice_count++] = choice;
    votes[entry] += nearness[i];
    if (votes[entry] > votes[leader]) leader = entry;
  }
  return choices[leader];
}
