// The readings are laid on a grid of phases and cycles, less their trend. A cell's peers are the
// cells of its phase in the other cycles. They are averaged twice, with weights that fade quickly
// and slowly. In each band of frequencies the cells are regressed on the two averages, so that the
// outline of a cycle can count in full where its fine detail is only noise.
#include "stats/series/cycle.h"

#include "stats/order/selection.h"

// A sparse series gets wider cells, so that there are at most this many for each row.
#define CELLS_PER_ROW 1.5

// The weight of a peer falls by these factors with each cycle.
#define NEAR_FADING 0.3
#define FAR_FADING 0.95

// A cell is held within this many standard deviations, of the change from one cycle to the next, of
// the median of it and so many peers on each side.
#define PEER_SLACK 7
enum { NEAREST_PEERS = 4 };

// The evidence that a band shows by chance. Its weights shrink to 0 there, as James and Stein's do.
#define CHANCE_EVIDENCE 2

// Each band of frequencies is smoothed over this many times the cells of the one before.
#define BAND_RATIO 3

// Readings are near 1 in size, so a cycle of less variance is made of rounding errors.
#define LEAST_SWING 1e-22

typedef struct {
  int64_t phases, count; // cells in a cycle, and in all
  double *places;        // of each row, in cells
} PhaseGrid;

// Cycles that have no rows are left out, but for one.
static PhaseGrid lay_grid(Task *task, Series series, double period, double *places) {
  double skipped = 0, previous = 0;
  double origin = series.times[series.count / 2];
  origin -= period * ceil((origin - series.times[0]) / period);
  for (int64_t i = 0; i < series.count; i++) {
    double turns = max_real((series.times[i] - origin) / period, 0);
    if (turns - previous > 2) skipped += floor(turns - previous) - 1;
    previous = turns;
    places[i] = turns - skipped;
  }
  double first = places[0], turns = places[series.count - 1] - first;
  double phases =
      min_real(round(period / series.step), ceil(CELLS_PER_ROW * (double)series.count / turns));
  double start = floor(first * phases + 0.5);
  for (int64_t i = 0; i < series.count; i++) {
    double place = places[i] * phases - start, nearest = (double)(int64_t)(place + 0.5);
    places[i] = fabs(place - nearest) < SAME_TIME_STEPS || place < 0 ? nearest : place;
  }
  task_tick(task, series.count);
  return (PhaseGrid){(int64_t)phases, (int64_t)ceil(places[series.count - 1]) + 1, places};
}

// A row between two cells is shared between them. A cell that gets too little is NaN.
static void lay_readings(Series series, PhaseGrid grid, double *cells, double *weights) {
  memset(cells, 0, (size_t)grid.count * sizeof *cells);
  memset(weights, 0, (size_t)grid.count * sizeof *weights);
  for (int64_t i = 0; i < series.count; i++) {
    if (isnan(series.values[i])) continue;
    int64_t cell = (int64_t)grid.places[i];
    double share = grid.places[i] - (double)cell;
    cells[cell] += (1 - share) * series.values[i];
    weights[cell] += 1 - share;
    if (share == 0) continue;
    cells[cell + 1] += share * series.values[i];
    weights[cell + 1] += share;
  }
  for (int64_t c = 0; c < grid.count; c++)
    cells[c] = weights[c] > 0.4 ? cells[c] / weights[c] : NAN;
}

// The mean of the known cells among the `width` around each cell; NaN if there is none.
static void moving_mean(const double *cells, int64_t count, int64_t width, double *means) {
  double sum = 0, known = 0, share = NAN;
  int64_t ahead = width / 2;
  for (int64_t c = -ahead; c < count; c++) {
    double entering = c + ahead < count ? cells[c + ahead] : NAN;
    double leaving = c + ahead >= width ? cells[c + ahead - width] : NAN;
    double change = entering - leaving;
    if (isnan(change)) {
      change = (isnan(entering) ? 0 : entering) - (isnan(leaving) ? 0 : leaving);
      known += !isnan(entering) - !isnan(leaving);
      share = known > 0 ? 1 / known : NAN;
    }
    sum += change;
    if (c >= 0) means[c] = sum * share;
  }
}

// A lone spike would raise the trend of a whole cycle.
static void despike(const double *cells, int64_t count, double *despiked) {
  for (int64_t c = 0; c < count; c++) {
    double before = cells[c > 0 ? c - 1 : 2], after = cells[c + 1 < count ? c + 1 : c - 2];
    bool are_known = !isnan(before + cells[c] + after);
    despiked[c] = are_known ? middle_of_three(before, cells[c], after) : cells[c];
  }
}

// The trend is the mean of a whole cycle of `source`, which may be the cells. Within half a cycle
// of an end it keeps its course.
static void remove_trend(PhaseGrid grid, const double *source, double *cells, double *trend) {
  moving_mean(source, grid.count, grid.phases, trend);
  int64_t first = (grid.phases - 1) / 2, last = grid.count - 1 - grid.phases / 2;
  int64_t reach = min_int(grid.phases, last - first);
  for (int64_t c = 0; c < grid.count; c++) {
    double level = trend[c];
    if (reach > 0 && (c < first || c > last)) {
      int64_t edge = c < first ? first : last, inner = c < first ? first + reach : last - reach;
      level =
          trend[edge] + (trend[inner] - trend[edge]) * (double)(c - edge) / (double)(inner - edge);
    }
    cells[c] -= level;
  }
}

// The median of a cell and its nearest peers. Of two in the middle, it is the nearer to the trend.
static double median_with_peers(Task *task, PhaseGrid grid, const double *cells, int64_t cell) {
  double values[2 * NEAREST_PEERS + 1];
  int count = 0;
  int64_t reach = NEAREST_PEERS;
  int64_t first =
      cell - grid.phases * max_int(reach, 2 * reach - (grid.count - 1 - cell) / grid.phases);
  if (first < 0) first = cell % grid.phases;
  for (int64_t c = first; c < grid.count && c <= first + 2 * reach * grid.phases;
       c += grid.phases) {
    values[count] = cells[c];
    count += !isnan(cells[c]);
  }
  sort_doubles(task, values, count);
  double lower = values[(count - 1) / 2], upper = values[count / 2];
  return fabs(lower) < fabs(upper) ? lower : upper;
}

// So that an error is not echoed in other cycles, a cell that is unlike the peers on either side is
// held near the median of those around it.
static void hold_near_peers(Task *task, PhaseGrid grid, const double *cells, double *held) {
  int64_t pairs = grid.count - grid.phases;
  for (int64_t c = 0; c < pairs; c++) held[c] = cells[c + grid.phases] - cells[c];
  double slack = PEER_SLACK * median_deviation(task, held, pairs);
  for (int64_t c = 0; c < grid.count && task_tick(task, 1); c++) {
    held[c] = cells[c];
    bool is_like_both = c >= grid.phases && c < pairs &&
                        fabs(cells[c] - cells[c - grid.phases]) <= slack &&
                        fabs(cells[c] - cells[c + grid.phases]) <= slack;
    if (is_like_both || isnan(cells[c])) continue;
    double median = median_with_peers(task, grid, cells, c);
    held[c] = clamp_real(cells[c], median - slack, median + slack);
  }
}

// The mean of each cell's peers, whose weights fall by `fading` with each cycle; 0 if it has none.
static void average_peers(PhaseGrid grid, const double *cells, double fading, double *means,
                          double *const *scratch) {
  double *weights = scratch[0], *sums = scratch[1], *masses = scratch[2];
  memset(means, 0, (size_t)grid.count * sizeof *means);
  memset(weights, 0, (size_t)grid.count * sizeof *weights);
  int64_t cycles = (grid.count + grid.phases - 1) / grid.phases;
  for (int side = 0; side < 2; side++) {
    for (int64_t phase = 0; phase < grid.phases; phase++) sums[phase] = masses[phase] = 0;
    for (int64_t turn = 0; turn < cycles; turn++) {
      int64_t begin = grid.phases * (side == 0 ? turn : cycles - 1 - turn);
      for (int64_t phase = 0; phase < min_int(grid.phases, grid.count - begin); phase++) {
        int64_t c = begin + phase;
        means[c] += sums[phase];
        weights[c] += masses[phase];
        if (isnan(cells[c])) continue;
        sums[phase] = fading * sums[phase] + cells[c];
        masses[phase] = fading * masses[phase] + 1;
      }
    }
  }
  for (int64_t c = 0; c < grid.count; c++) means[c] = weights[c] > 0 ? means[c] / weights[c] : 0;
}

// The cells, and the two averages of their peers.
enum { OWN_CELLS, NEAR_PEERS, FAR_PEERS, LAYERS };

typedef struct {
  double near, far;
  double evidence;
} PeerWeights;

// Least squares, with neither weight below 0. `width` cells are worth one independent one, and each
// pair of peers enters twice.
static PeerWeights regress_on_peers(double *const band[LAYERS], int64_t count, int64_t width) {
  double yy = 0, ny = 0, fy = 0, nn = 0, nf = 0, ff = 0, known = 0, products = 0;
  for (int64_t c = 0; c < count; c++) {
    double y = band[OWN_CELLS][c], near = band[NEAR_PEERS][c], far = band[FAR_PEERS][c];
    if (isnan(y)) continue;
    yy += y * y;
    ny += near * y;
    fy += far * y;
    nn += near * near;
    nf += near * far;
    ff += far * far;
    products += far * y * (far * y);
    known++;
  }
  if (min_real(nn, ff) <= LEAST_SWING * known) return (PeerWeights){0};
  double determinant = nn * ff - nf * nf;
  PeerWeights weights = {(ny * ff - fy * nf) / determinant, (fy * nn - ny * nf) / determinant, 0};
  bool are_alike = determinant < 1e-9 * nn * ff;
  if (are_alike || weights.near < 0 || weights.far < 0) {
    bool is_near_better = ny / sqrt(nn) > fy / sqrt(ff);
    weights.near = is_near_better ? max_real(ny / nn, 0) : 0;
    weights.far = is_near_better ? 0 : max_real(fy / ff, 0);
  }
  double unexplained = 1 - (weights.near * ny + weights.far * fy) / yy;
  weights.evidence = -log(max_real(unexplained, DBL_EPSILON)) * known / (double)width / 2;
  double share = weights.evidence > CHANCE_EVIDENCE ? 1 - CHANCE_EVIDENCE / weights.evidence : 0;
  // A few errors that coincide are no more evidence than their number.
  double agreeing = fy * fy / (products + DBL_MIN);
  return (PeerWeights){share * weights.near, share * weights.far,
                       min_real(weights.evidence, agreeing)};
}

// Adds what the peers predict in each band to `shape`, from the finest band to the coarsest, and
// returns the best band's evidence. It overwrites both sets of layers.
static double predict_by_band(Task *task, PhaseGrid grid, double **layers, double **coarser,
                              double *shape) {
  double evidence = 0;
  bool is_last = false;
  for (int64_t width = 1; !is_last && task_tick(task, 8 * grid.count); width *= BAND_RATIO) {
    is_last = width * BAND_RATIO * BAND_RATIO > grid.phases;
    for (int l = 0; l < LAYERS && !is_last; l++) {
      moving_mean(layers[l], grid.count, width * BAND_RATIO, coarser[l]);
      for (int64_t c = 0; c < grid.count; c++) layers[l][c] -= coarser[l][c];
    }
    PeerWeights weights = regress_on_peers(layers, grid.count, width);
    evidence = max_real(evidence, weights.evidence);
    for (int64_t c = 0; c < grid.count; c++) {
      shape[c] += weights.near * layers[NEAR_PEERS][c] + weights.far * layers[FAR_PEERS][c];
    }
    double **spent = layers;
    layers = coarser;
    coarser = spent;
  }
  return evidence;
}

CycleFit fit_cycle(Task *task, Series series, double period, bool is_cleaned, double *cycle) {
  CycleFit fit = {.evidence = -INFINITY};
  PhaseGrid grid = lay_grid(task, series, period, cycle);
  if (grid.phases < 2 || grid.count <= grid.phases) return fit;
  ArenaMark mark = arena_mark(task);
  double *layers[LAYERS], *scratch[LAYERS];
  for (int l = 0; l < LAYERS; l++) {
    layers[l] = arena_alloc(task, grid.count, sizeof(double));
    scratch[l] = arena_alloc(task, grid.count, sizeof(double));
  }
  double *shape = arena_alloc_zeroed(task, grid.count + 1, sizeof *shape);
  if (task_ok(task)) {
    lay_readings(series, grid, scratch[0], scratch[1]);
    if (!is_cleaned) despike(scratch[0], grid.count, scratch[2]);
    remove_trend(grid, scratch[is_cleaned ? 0 : 2], scratch[0], scratch[1]);
    hold_near_peers(task, grid, scratch[0], layers[OWN_CELLS]);
    average_peers(grid, layers[OWN_CELLS], NEAR_FADING, layers[NEAR_PEERS], scratch);
    average_peers(grid, layers[OWN_CELLS], FAR_FADING, layers[FAR_PEERS], scratch);
    fit.evidence = predict_by_band(task, grid, layers, scratch, shape);
  }
  for (int64_t i = 0; i < series.count && task_tick(task, 1); i++) {
    int64_t c = (int64_t)grid.places[i];
    cycle[i] = shape[c] + (grid.places[i] - (double)c) * (shape[c + 1] - shape[c]);
    fit.swing += cycle[i] * cycle[i];
  }
  arena_release(task, mark);
  return fit;
}
