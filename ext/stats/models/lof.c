// The local outlier factor of Breunig, Kriegel, Ng and Sander (2000): how much denser a point's
// neighbours lie than it does. All that tie for last are neighbours.
//
// Copies would make a density infinite, so the factor is found among the distinct points, or sites.
// A lone point must still stand out beside a crowd of copies. So a site's radius also ends where it
// holds a tenth of all the points, but not before it is as wide as their spread, which spares a
// point in the midst of the crowd.
#include "stats/models/method.h"
#include "stats/neighbors/index.h"
#include "stats/order/moments.h"

enum { LOF_NEIGHBORS = 20, POINTS_PER_CROWD = 10, UNLISTED = -1 };

static const double LOF_CUTOFF = 1.5;

typedef struct {
  NeighborIndex index;
  const Scaler *scaler;
  int k_sites;     // the other sites that make a neighbourhood
  int k_points;    // or the other points that do, copies included
  double variance; // of all the points: the least squared radius that copies can give
  int32_t *lists;  // for each site, itself and its k_sites neighbours; or UNLISTED, if it has more
                   // or fewer
  int32_t *found;  // room for the neighbours of one site
  double *radii;   // by site, squared
  double *reaches; // by site: the mean reachability distance, which is 1 / density
} LocalDensity;

// If all are neighbours of all, every score is about 1, however far out a point is.
static int neighbors_among(int32_t count, int wanted) {
  if (wanted == 0) wanted = count > LOF_NEIGHBORS + 1 ? LOF_NEIGHBORS : count / 2;
  return (int)min_int(wanted, count - 1);
}

// The mean squared distance of the points from their mean.
static double total_variance(Task *task, const Points *points) {
  double variance = 0;
  for (int d = 0; d < points->dimensions && task_tick(task, points->count); d++) {
    const double *column = points_column(points, d);
    Moments moments = moments_of(task, column, points->count, column[0]);
    double sd = moments_mean_sd(&moments).sd;
    variance += sd * sd;
  }
  return variance;
}

static int32_t *neighbor_list(const LocalDensity *lof, int32_t site) {
  return lof->lists + (int64_t)site * (lof->k_sites + 1);
}

// The squared distance within which a site's neighbours lie, those that tie included.
static double neighborhood_limit(const LocalDensity *lof, int32_t site) {
  return scaler_tie_limit(lof->scaler, site_coordinates(&lof->index, site), TILE, lof->radii[site]);
}

// The search brings one site more than is needed, if there is one, to show a tie.
static void note_neighbors(void *context, int32_t site, Neighbor *heap, int count) {
  LocalDensity *lof = context;
  double to_next = INFINITY;
  if (count > lof->k_sites + 1) {
    to_next = heap->distance;
    neighbor_heap_pop(heap, &count);
  }
  int32_t *list = neighbor_list(lof, site);
  for (int i = 0; i < count; i++) list[i] = heap[i].site;

  double by_sites = heap->distance;
  double by_points = distance_holding(&lof->index, heap, count, lof->k_points + 1);
  lof->radii[site] = min_real(by_sites, max_real(by_points, lof->variance));
  if (lof->radii[site] < by_sites || to_next <= neighborhood_limit(lof, site)) list[0] = UNLISTED;
}

// A site's neighbours, and the site itself.
static const int32_t *neighborhood(LocalDensity *lof, int32_t site, int32_t *count) {
  const int32_t *list = neighbor_list(lof, site);
  if (list[0] != UNLISTED) {
    *count = lof->k_sites + 1;
    return list;
  }
  *count = sites_within(&lof->index, site, neighborhood_limit(lof, site), false, lof->found);
  return lof->found;
}

static double mean_reach(LocalDensity *lof, int32_t site) {
  int32_t count;
  const int32_t *near = neighborhood(lof, site, &count);
  if (count <= 1) return sqrt(lof->radii[site]); // its only neighbours are its copies
  double sum = 0;
  for (int32_t i = 0; i < count; i++) {
    if (near[i] == site) continue;
    double distance = site_distance(&lof->index, site, near[i]);
    sum += sqrt(max_real(lof->radii[near[i]], distance));
  }
  return max_real(sum / (count - 1), DBL_MIN); // distinct points can be too close to square
}

static double outlier_factor(LocalDensity *lof, int32_t site) {
  int32_t count;
  const int32_t *near = neighborhood(lof, site, &count);
  if (count <= 1) return 1;
  double sum = 0;
  for (int32_t i = 0; i < count; i++) {
    if (near[i] != site) sum += lof->reaches[site] / lof->reaches[near[i]];
  }
  return sum / (count - 1);
}

// `factors` has room for each site.
static void find_factors(LocalDensity *lof, double *factors) {
  Task *task = lof->index.task;
  int32_t sites = lof->index.sites;
  int64_t work = (int64_t)lof->k_sites * lof->index.dimensions + 1;
  visit_nearest(&lof->index, (int)min_int(lof->k_sites + 2, sites), note_neighbors, lof);
  for (int32_t site = 0; site < sites && task_tick(task, work); site++) {
    lof->reaches[site] = mean_reach(lof, site);
  }
  for (int32_t site = 0; site < sites && task_tick(task, work); site++) {
    factors[site] = outlier_factor(lof, site);
  }
}

bool lof_score_among(Task *task, Model *model, const Points *points, const MethodSettings *settings,
                     Scoring out) {
  LocalDensity lof = {.scaler = &model->scaler, .variance = total_variance(task, points)};
  neighbor_index_build(&lof.index, task, points);
  int32_t sites = lof.index.sites;
  lof.k_sites = neighbors_among(sites, settings->neighbors);
  lof.k_points = (int)max_int(neighbors_among(points->count, settings->neighbors),
                              points->count / POINTS_PER_CROWD);
  lof.lists = arena_alloc(task, (int64_t)sites * (lof.k_sites + 1), sizeof(int32_t));
  lof.found = arena_alloc(task, sites, sizeof(int32_t));
  lof.radii = arena_alloc(task, sites, sizeof(double));
  lof.reaches = arena_alloc(task, sites, sizeof(double));
  double *factors = arena_alloc(task, sites, sizeof(double));
  if (factors) {
    find_factors(&lof, factors);
    for (int32_t i = 0; i < points->count && task_tick(task, 4); i++) {
      out.scores[i] = factors[lof.index.site_of[i]];
    }
  }
  model->cutoff = LOF_CUTOFF;
  return task_ok(task);
}
