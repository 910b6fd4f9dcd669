// The local outlier factor of Breunig, Kriegel, Ng and Sander (2000), on the distinct points: how
// much denser a point's neighbours lie than it does. All that tie for last are neighbours.
#include "stats/models/method.h"
#include "stats/neighbors/index.h"

enum { LOF_DEFAULT_NEIGHBORS = 20, TIED_NEIGHBORS = -1 };

typedef struct {
  NeighborIndex index;
  int k;
  int32_t *lists;  // k + 1 for each site, itself included; or TIED_NEIGHBORS, to be found again
  int32_t *found;  // room for those of one site
  double *radii;   // squared, to the k-th neighbour
  double *reaches; // the mean reachability distance, which is 1 / density
} LocalDensity;

// The search brings one neighbour more than is needed, to show a tie.
static void note_neighbors(void *context, int32_t site, Neighbor *heap, int count) {
  LocalDensity *lof = context;
  int32_t *list = lof->lists + (int64_t)site * (lof->k + 1);
  double next = count > lof->k + 1 ? heap->distance : INFINITY;
  if (count > lof->k + 1) neighbor_heap_pop(heap, &count);
  for (int i = 0; i < count; i++) list[i] = heap[i].site;
  lof->radii[site] = heap->distance;
  if (next == heap->distance) *list = TIED_NEIGHBORS;
}

// The site itself is one of them.
static const int32_t *neighborhood(LocalDensity *lof, int32_t site, int32_t *count) {
  const int32_t *list = lof->lists + (int64_t)site * (lof->k + 1);
  bool tied = *list == TIED_NEIGHBORS;
  *count = tied ? sites_within(&lof->index, site, lof->radii[site], false, lof->found) : lof->k + 1;
  return tied ? lof->found : list;
}

static double mean_reach(LocalDensity *lof, int32_t site) {
  int32_t count;
  const int32_t *near = neighborhood(lof, site, &count);
  double sum = 0;
  for (int32_t i = 0; i < count; i++) {
    if (near[i] != site) {
      sum += sqrt(max_real(lof->radii[near[i]], site_distance(&lof->index, site, near[i])));
    }
  }
  return max_real(sum / (count - 1), DBL_MIN); // distinct points can be too close to square
}

static double outlier_factor(LocalDensity *lof, int32_t site) {
  int32_t count;
  const int32_t *near = neighborhood(lof, site, &count);
  double sum = 0;
  for (int32_t i = 0; i < count; i++) {
    if (near[i] != site) sum += lof->reaches[site] / lof->reaches[near[i]];
  }
  return count > 1 ? sum / (count - 1) : 1;
}

void score_lof(Task *task, const Points *points, const MethodSettings *settings, Scoring *out) {
  LocalDensity lof;
  neighbor_index_build(&lof.index, task, points);
  int32_t sites = lof.index.sites;
  // If all are neighbours of all, every score is about 1, however far out a point is.
  int by_default = sites > LOF_DEFAULT_NEIGHBORS + 1 ? LOF_DEFAULT_NEIGHBORS : sites / 2;
  lof.k = (int)min_int(settings->neighbors ? settings->neighbors : by_default, sites - 1);
  lof.lists = task_alloc(task, (int64_t)sites * (lof.k + 1), sizeof(int32_t));
  lof.found = task_alloc(task, sites, sizeof(int32_t));
  lof.radii = task_alloc(task, sites, sizeof(double));
  lof.reaches = task_alloc(task, sites, sizeof(double));
  double *factors = task_alloc(task, sites, sizeof(double));
  if (factors) {
    int64_t cost = (int64_t)lof.k * points->dimensions + 1;
    visit_nearest(&lof.index, (int)min_int(lof.k + 2, sites), note_neighbors, &lof);
    for (int32_t site = 0; site < sites && task_tick(task, cost); site++) {
      lof.reaches[site] = mean_reach(&lof, site);
    }
    for (int32_t site = 0; site < sites && task_tick(task, cost); site++) {
      factors[site] = outlier_factor(&lof, site);
    }
    for (int32_t i = 0; i < points->count && task_tick(task, 4); i++) {
      out->scores[i] = factors[lof.index.site_of[i]];
    }
  }
  out->threshold = 1.5;
  neighbor_index_end(&lof.index);
  sqlite3_free(lof.lists);
  sqlite3_free(lof.found);
  sqlite3_free(lof.radii);
  sqlite3_free(lof.reaches);
  sqlite3_free(factors);
}
