// DBSCAN (Ester, Kriegel, Sander and Xu, 1996). A point's score is the radius that holds its
// neighbours; it is a core point if that is within eps, and noise if no core point is that near.
#include "stats/models/method.h"
#include "stats/neighbors/index.h"

typedef struct {
  NeighborIndex index;
  int neighbors;
  double *radii;     // by site
  int32_t *clusters; // by site
  int32_t *pending;
} DensityScan;

// Copies count as neighbours, so the radius may need fewer sites than the search brings.
static void note_radius(void *context, int32_t site, Neighbor *heap, int count) {
  DensityScan *scan = context;
  const int32_t *copies = scan->index.copies;
  int64_t held = 0;
  for (int i = 0; i < count; i++) held += copies[heap[i].site];
  while ((held -= copies[heap->site]) >= scan->neighbors) neighbor_heap_pop(heap, &count);
  scan->radii[site] = sqrt(heap->distance);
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

// Clusters grow from core points in the order of the rows, and keep the border points that they
// reach first. A site leaves the index when it joins one, so dense regions are searched only once.
static void grow_clusters(DensityScan *scan, int32_t points, double eps) {
  double limit = squared_limit(eps);
  for (int32_t point = 0, cluster = NO_CLUSTER; point < points && task_tick(scan->index.task, 4);
       point++) {
    int32_t seed = scan->index.site_of[point];
    if (scan->clusters[seed] != NO_CLUSTER || scan->radii[seed] > eps) continue;
    cluster++;
    for (int32_t waiting = sites_within(&scan->index, seed, limit, true, scan->pending);
         waiting > 0;) {
      int32_t site = scan->pending[--waiting];
      scan->clusters[site] = cluster;
      if (scan->radii[site] <= eps) {
        waiting += sites_within(&scan->index, site, limit, true, scan->pending + waiting);
      }
    }
  }
}

void score_dbscan(Task *task, const Points *points, const MethodSettings *settings, Scoring *out) {
  DensityScan scan = {.neighbors = settings->neighbors
                                       ? settings->neighbors
                                       : (int)max_int(4, (int64_t)2 * points->dimensions)};
  if (points->count < scan.neighbors) return;
  neighbor_index_build(&scan.index, task, points);
  const int32_t *site_of = scan.index.site_of;
  scan.radii = task_alloc(task, scan.index.sites, sizeof(double));
  scan.clusters = task_alloc_zeroed(task, scan.index.sites, sizeof(int32_t));
  scan.pending = task_alloc(task, scan.index.sites, sizeof(int32_t));
  if (scan.pending) {
    visit_nearest(&scan.index, (int)min_int(scan.neighbors, scan.index.sites), note_radius, &scan);
    for (int32_t i = 0; i < points->count && task_tick(task, 4); i++) {
      out->scores[i] = scan.radii[site_of[i]] * points->unit;
    }
    double eps = isnan(settings->eps) ? far_fence(task, out->scores, points->count) : settings->eps;
    if (task_ok(task)) grow_clusters(&scan, points->count, eps / points->unit);
    for (int32_t i = 0; i < points->count && task_tick(task, 4); i++) {
      out->clusters[i] = scan.clusters[site_of[i]];
    }
  }
  neighbor_index_end(&scan.index);
  sqlite3_free(scan.radii);
  sqlite3_free(scan.clusters);
  sqlite3_free(scan.pending);
}
