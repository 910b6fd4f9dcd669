// DBSCAN (Ester, Kriegel, Sander and Xu, 1996). A point's score is the radius that holds its
// neighbours; it is a core point if that is within eps, and noise if no core point is that near.
#include "stats/models/cutoff.h"
#include "stats/models/method.h"
#include "stats/neighbors/index.h"

// By default a point needs twice as many neighbours as it has dimensions, and at least this many.
enum { DBSCAN_FEWEST_NEIGHBORS = 4 };

// The default eps is at least Q3 times this. Where points are evenly spaced, the radii differ only
// by rounding, and the far fence would fall among them.
static const double LEAST_EPS_PER_Q3 = 1 + 1e-6;

typedef struct {
  NeighborIndex index;
  const Scaler *scaler;
  int neighbors; // the point itself included
  double squared_eps;
  double *radii;     // by site, squared
  int32_t *clusters; // by site
  int32_t *pending;  // sites that have joined the cluster, and whose neighbours have yet to
} DensityScan;

static void note_radius(void *context, int32_t site, Neighbor *heap, int count) {
  DensityScan *scan = context;
  scan->radii[site] = distance_holding(&scan->index, heap, count, scan->neighbors);
}

// The greatest squared distance whose root is within eps, so that the two agree on every tie.
static double squared_limit(double eps) {
  double limit = min_real(eps * eps, DBL_MAX);
  while (sqrt(limit) > eps) limit = nextafter(limit, 0);
  while (limit < DBL_MAX && sqrt(nextafter(limit, INFINITY)) <= eps) {
    limit = nextafter(limit, INFINITY);
  }
  return limit;
}

// The squared distance within which points are a site's neighbours.
static double reach_of_site(const DensityScan *scan, int32_t site) {
  return scaler_tie_limit(scan->scaler, site_coordinates(&scan->index, site), TILE,
                          scan->squared_eps);
}

// A site leaves the index when it joins a cluster, so a dense region is searched only once.
static void grow_cluster(DensityScan *scan, int32_t core, int32_t cluster) {
  int32_t waiting =
      sites_within(&scan->index, core, reach_of_site(scan, core), true, scan->pending);
  while (waiting > 0) {
    int32_t site = scan->pending[--waiting];
    scan->clusters[site] = cluster;
    double reach = reach_of_site(scan, site);
    if (scan->radii[site] <= reach) {
      waiting += sites_within(&scan->index, site, reach, true, scan->pending + waiting);
    }
  }
}

// Clusters grow from core points in the order of the rows, and keep the border points that they
// reach first.
static void grow_clusters(DensityScan *scan, int32_t points) {
  int32_t cluster = NO_CLUSTER;
  for (int32_t point = 0; point < points && task_tick(scan->index.task, 4); point++) {
    int32_t site = scan->index.site_of[point];
    if (scan->clusters[site] != NO_CLUSTER || scan->radii[site] > reach_of_site(scan, site))
      continue;
    cluster++;
    grow_cluster(scan, site, cluster);
  }
}

static double default_eps(Task *task, const double *scores, int32_t count) {
  Quartiles quartiles = quartiles_of(task, scores, count);
  return max_real(upper_fence(quartiles, FAR_FENCE), LEAST_EPS_PER_Q3 * quartiles.q3);
}

// Returns the eps that it used. `eps` is NaN for the default.
static double run_density_scan(DensityScan *scan, int32_t points, double eps, Scoring out) {
  Task *task = scan->index.task;
  const int32_t *site_of = scan->index.site_of;
  visit_nearest(&scan->index, (int)min_int(scan->neighbors, scan->index.sites), note_radius, scan);
  for (int32_t i = 0; i < points && task_tick(task, 4); i++) {
    out.scores[i] = sqrt(scan->radii[site_of[i]]) * scan->scaler->unit;
  }
  if (!task_ok(task)) return NAN;
  if (isnan(eps)) eps = default_eps(task, out.scores, points);
  scan->squared_eps = squared_limit(eps / scan->scaler->unit);
  grow_clusters(scan, points);
  for (int32_t i = 0; i < points && task_tick(task, 4); i++)
    out.clusters[i] = scan->clusters[site_of[i]];
  return eps;
}

bool dbscan_score_among(Task *task, Model *model, const Points *points,
                        const MethodSettings *settings, Scoring out) {
  DensityScan scan = {.scaler = &model->scaler, .neighbors = settings->neighbors};
  if (scan.neighbors == 0)
    scan.neighbors = (int)max_int(DBSCAN_FEWEST_NEIGHBORS, (int64_t)2 * points->dimensions);
  if (points->count < scan.neighbors) return false;
  neighbor_index_build(&scan.index, task, points);
  scan.radii = arena_alloc(task, scan.index.sites, sizeof(double));
  scan.clusters = arena_alloc_zeroed(task, scan.index.sites, sizeof(int32_t));
  scan.pending = arena_alloc(task, scan.index.sites, sizeof(int32_t));
  if (scan.pending) model->cutoff = run_density_scan(&scan, points->count, settings->eps, out);
  return task_ok(task);
}
