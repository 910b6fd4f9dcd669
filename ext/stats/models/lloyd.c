#include "stats/models/lloyd.h"

enum { LLOYD_MAX_ROUNDS = 300 };

// Lloyd's algorithm ends once a round lowers the sum of squares by less than this share.
static const double LLOYD_LEAST_GAIN = 1e-4;

bool clustering_begin(Clustering *work, Task *task, const Points *points, int centres,
                      int64_t seed) {
  *work = (Clustering){.task = task, .random = random_begin(seed)};
  work->distances = task_alloc(task, points->stride, sizeof(double));
  work->trial = task_alloc(task, points->stride, sizeof(double));
  work->nearest = task_alloc(task, points->stride, sizeof(int32_t));
  work->offsets = task_alloc(task, (int64_t)centres * points->dimensions, sizeof(double));
  work->sizes = task_alloc(task, centres, sizeof(int32_t));
  return task_ok(task);
}

void clustering_end(Clustering *work) {
  sqlite3_free(work->distances);
  sqlite3_free(work->trial);
  sqlite3_free(work->nearest);
  sqlite3_free(work->offsets);
  sqlite3_free(work->sizes);
}

VECTORIZED static void assign_tile(const Points *points, int32_t begin, const Centres *centres,
                                   double *restrict distances, int32_t *restrict nearest) {
  double best[TILE];
  int64_t chosen[TILE] = {0}; // as wide as the distances, so that they share one vector mask
  for (int i = 0; i < TILE; i++) best[i] = INFINITY;
  for (int centre = 0; centre < centres->count; centre++) {
    double found[TILE];
    tile_distances(found, points->values + begin, points->stride, centre_place(centres, centre), 1,
                   points->dimensions);
    for (int i = 0; i < TILE; i++) {
      int64_t if_nearer =
          -(int64_t)(found[i] < best[i]); // a mask, since a branch is not vectorised
      chosen[i] = (centre & if_nearer) | (chosen[i] & ~if_nearer);
      best[i] = min_real(found[i], best[i]);
    }
  }
  for (int i = 0; i < TILE; i++) {
    distances[i] = best[i];
    nearest[i] = (int32_t)chosen[i];
  }
}

bool assign_points(Task *task, const Points *points, const Centres *centres, double *distances,
                   int32_t *nearest) {
  int64_t work = (int64_t)centres->count * points->dimensions * TILE / 8;
  for (int32_t begin = 0; begin < points->count && task_tick(task, work); begin += TILE) {
    assign_tile(points, begin, centres, distances + begin, nearest + begin);
  }
  return task_ok(task);
}

// Puts a point in the place of the next centre, without counting it. Leaves in `trial` the
// distances that there would be with it, and returns their sum.
static double try_centre(Clustering *work, const Points *points, Centres *centres, int32_t point) {
  Centres next = {1, centres->dimensions, centre_place(centres, centres->count)};
  copy_point(points, point, next.places);
  if (!assign_points(work->task, points, &next, work->trial, work->nearest)) return 0;
  double sum = 0;
  for (int32_t i = 0; i < points->count; i++) {
    work->trial[i] = min_real(work->trial[i], work->distances[i]);
    sum += work->trial[i];
  }
  return sum;
}

// Draws a point with a chance in proportion to its squared distance. `total` is their sum.
static int32_t draw_by_distance(Clustering *work, int32_t count, double total) {
  double rest = random_share(&work->random) * total;
  for (int32_t point = 0; point < count - 1; point++) {
    rest -= work->distances[point];
    if (rest < 0) return point;
  }
  return count - 1;
}

// Of a few drawn points, the one that would lower the sum of squares the most.
static int32_t choose_next_centre(Clustering *work, const Points *points, Centres *centres,
                                  int candidates, double total) {
  int32_t best = 0;
  double least = INFINITY;
  for (int i = 0; i < candidates; i++) {
    int32_t point = draw_by_distance(work, points->count, total);
    double sum = try_centre(work, points, centres, point);
    if (sum < least) {
      least = sum;
      best = point;
    }
  }
  return best;
}

void seed_centres(Clustering *work, const Points *points, Centres *centres, int wanted) {
  int candidates = 2 + (int)log(wanted);
  for (int32_t i = 0; i < points->count; i++) work->distances[i] = INFINITY;
  centres->count = 0;
  int32_t chosen = random_below(&work->random, points->count);
  while (true) {
    double total = try_centre(work, points, centres, chosen);
    centres->count++;
    if (centres->count == wanted || total == 0) return;
    memcpy(work->distances, work->trial, (size_t)points->count * sizeof(double));
    chosen = choose_next_centre(work, points, centres, candidates, total);
  }
}

// Moves each centre to the mean of its points, and returns the sum of squares before the move.
// Summing offsets rather than places puts the centre of equal points exactly on them.
static double move_centres(Clustering *work, const Points *points, Centres *centres) {
  int dimensions = points->dimensions;
  memset(work->offsets, 0, (size_t)centres->count * (size_t)dimensions * sizeof(double));
  memset(work->sizes, 0, (size_t)centres->count * sizeof(int32_t));
  double total = 0;
  for (int32_t i = 0; i < points->count && task_tick(work->task, dimensions + 1); i++) {
    int centre = work->nearest[i];
    const double *place = centre_place(centres, centre);
    double *offsets = work->offsets + (ptrdiff_t)centre * dimensions;
    for (int d = 0; d < dimensions; d++) offsets[d] += points_column(points, d)[i] - place[d];
    work->sizes[centre]++;
    total += work->distances[i];
  }
  for (int centre = 0; centre < centres->count; centre++) {
    if (work->sizes[centre] == 0) continue;
    double *place = centre_place(centres, centre);
    const double *offsets = work->offsets + (ptrdiff_t)centre * dimensions;
    for (int d = 0; d < dimensions; d++) place[d] += offsets[d] / work->sizes[centre];
  }
  return total;
}

void settle_centres(Clustering *work, const Points *points, Centres *centres) {
  double total = INFINITY;
  for (int round = 0; round < LLOYD_MAX_ROUNDS; round++) {
    if (!assign_points(work->task, points, centres, work->distances, work->nearest)) return;
    double before = total;
    total = move_centres(work, points, centres);
    if (total >= before * (1 - LLOYD_LEAST_GAIN)) return;
  }
}
