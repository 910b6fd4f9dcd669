#include "stats/order/sample.h"

double *scratch_room(Task *task, Scratch *scratch, int64_t count) {
  if (scratch->values && count <= scratch->capacity) return scratch->values;
  sqlite3_free(scratch->values);
  scratch->values = task_alloc(task, count, sizeof(double));
  scratch->capacity = count;
  return scratch->values;
}

int64_t copy_finite(double *out, const double *values, int64_t count) {
  int64_t kept = 0;
  for (int64_t i = 0; i < count; i++) {
    if (isfinite(values[i])) out[kept++] = values[i];
  }
  return kept;
}

static void sample_begin(Sample *sample, Task *task, int64_t count, Frame *frame) {
  sample->task = task;
  sample->count = count;
  sample->frame = frame;
  sample->weighted = NULL;
  sample->run = (SortedRun){0};
  sample->has_mean_sd = false;
}

void sample_of_array(Sample *sample, Task *task, double *values, int64_t count) {
  sample_begin(sample, task, count, NULL);
  selection_begin(&sample->selection, task, values, count);
}

void sample_of_frame(Sample *sample, Frame *frame) {
  sample_begin(sample, frame->task, frame_count(frame), frame);
}

void sample_of_weighted(Sample *sample, Task *task, const WeightedValues *weighted) {
  sample_begin(sample, task, weighted_total(weighted), NULL);
  sample->weighted = weighted;
}

void sample_of_column(Sample *sample, Task *task, const double *column, int64_t rows,
                      Scratch *scratch) {
  double *copy = scratch_room(task, scratch, rows);
  int64_t count = copy && task_tick(task, rows) ? copy_finite(copy, column, rows) : 0;
  sample_of_array(sample, task, copy, count);
}

static double find_in_array(Sample *sample, int64_t rank) {
  double x = selection_at(&sample->selection, rank);
  if (selection_is_sorted(&sample->selection)) {
    sample->run = (SortedRun){sample->selection.values, 0, sample->count};
  }
  return x;
}

// Brings the frame's ordered set up to date. If the sample has a run, that was done already.
static bool frame_is_ordered(Sample *sample) {
  return sample->run.values || frame_ordered(sample->frame);
}

double sample_find(Sample *sample, int64_t rank) {
  if (sample->weighted) return weighted_at(sample->weighted, rank);
  if (!sample->frame) return find_in_array(sample, rank);
  if (!frame_is_ordered(sample)) return NAN;
  ordered_set_find_run(&sample->frame->ordered, rank, &sample->run);
  return sample->run.values[rank - sample->run.first_rank];
}

int64_t sample_count_below(Sample *sample, double x) {
  if (sample->weighted) return weighted_count_below(sample->weighted, x);
  if (!sample->frame) return selection_count_below(&sample->selection, x);
  return frame_is_ordered(sample) ? ordered_set_count_below(&sample->frame->ordered, x) : 0;
}

Span sample_ranks_between(Sample *sample, double low, double high) {
  int64_t begin = sample_count_below(sample, low);
  int64_t end = sample_count_below(sample, next_above(high));
  return (Span){begin, end};
}

// The value `weight` of the way from one position to the next, rounded as R rounds it. Positions
// count from 1, and those past either end stand for that end.
static inline double between_positions(Sample *sample, int64_t position, double weight) {
  int64_t rank = max_int(min_int(position, sample->count) - 1, 0);
  double below = sample_at(sample, rank);
  if (weight <= 0 || position < 1 || position >= sample->count) return below;
  double above = sample_at(sample, position);
  return above == below ? below : (1 - weight) * below + weight * above;
}

double sample_at_position(Sample *sample, double position) {
  int64_t whole = (int64_t)position;
  return between_positions(sample, whole, position - (double)whole);
}

// R's allowance for a position that rounding left just short of a whole number.
#define POSITION_FUZZ (4 * DBL_EPSILON)

static int64_t fuzzy_floor(double position) {
  return (int64_t)floor(position * (1 + POSITION_FUZZ));
}

// Types 1 to 3 take the next value up. At a whole position, type 1 takes the value there, type 2
// its mean with the next, and type 3 whichever of the two has an even position.
static double discontinuous_quantile(Sample *sample, double p, int type) {
  double position = (double)sample->count * p - (type == 3 ? 0.5 : 0);
  int64_t whole = fuzzy_floor(position);
  if (position > (double)whole) return between_positions(sample, whole + 1, 0);
  if (type == 2) return between_positions(sample, whole, 0.5);
  bool takes_next = type == 3 && (whole % 2 != 0 || position != (double)whole);
  return between_positions(sample, takes_next ? whole + 1 : whole, 0);
}

// Types 4 to 9 interpolate, with the i-th value at p = (i - alpha) / (n + 1 - alpha - beta).
static double continuous_quantile(Sample *sample, double p, int type) {
  static const double alphas[] = {[4] = 0, 0.5, 0, 1, 1.0 / 3, 3.0 / 8};
  double alpha = alphas[type];
  double beta = type == 4 ? 1 : alpha;
  double position = alpha + p * ((double)sample->count + 1 - alpha - beta);
  int64_t whole = fuzzy_floor(position);
  double weight = position - (double)whole;
  return between_positions(sample, whole, weight < POSITION_FUZZ ? 0 : weight);
}

// The nine types of Hyndman and Fan (1996), as R 4.5 computes them.
double sample_quantile_of_type(Sample *sample, double p, int type) {
  assert(type >= 1 && type <= 9);
  if (type == DEFAULT_QUANTILE_TYPE) return sample_quantile(sample, p);
  if (type <= 3) return discontinuous_quantile(sample, p, type);
  return continuous_quantile(sample, p, type);
}

// In a sliding frame, how many probes step away from the last answer before bisection takes over.
enum { HINTED_PROBES = 4 };

// The `size` values nearest the median have consecutive ranks. Finds the first of those ranks.
static int64_t first_of_nearest(Sample *sample, double median, int64_t size) {
  Frame *frame = sample->frame;
  int64_t low = 0;
  int64_t high = sample->count - size;
  for (int probes = 0; low < high; probes++) {
    int64_t probe = low + (high - low) / 2;
    if (frame && probes < HINTED_PROBES) probe = max_int(low, min_int(frame->mad_hint, high - 1));
    double distance_of_first = median - sample_at(sample, probe);
    double distance_past_last = sample_at(sample, probe + size) - median;
    if (distance_of_first > distance_past_last) {
      low = probe + 1;
    } else {
      high = probe;
    }
  }
  if (frame) frame->mad_hint = low;
  return low;
}

// The MAD is the greatest distance among the nearer half of the values. With an even count, it is
// the mean of that and the next distance.
double sample_mad(Sample *sample, double median) {
  int64_t size = (sample->count + 1) / 2;
  int64_t first = first_of_nearest(sample, median, size);
  int64_t end = first + size;
  double left = median - sample_at(sample, first);
  double next_left = first > 0 ? median - sample_at(sample, first - 1) : INFINITY;
  double right = sample_at(sample, end - 1) - median;
  double farthest = max_real(left, right);
  if (sample->count % 2) return farthest;

  double next_right = end < sample->count ? sample_at(sample, end) - median : INFINITY;
  double next = min_real(next_left, next_right);
  return next == farthest ? next : farthest / 2 + next / 2;
}

double array_quantile(Task *task, double *values, int64_t count, double p) {
  if (count == 0) return NAN;
  Sample sample;
  sample_of_array(&sample, task, values, count);
  return sample_quantile(&sample, p);
}

double array_median(Task *task, double *values, int64_t count) {
  return array_quantile(task, values, count, 0.5);
}

MedianMad array_median_mad(Task *task, double *values, int64_t count) {
  if (count == 0) return (MedianMad){NAN, NAN};
  Sample sample;
  sample_of_array(&sample, task, values, count);
  double median = sample_quantile(&sample, 0.5);
  return (MedianMad){median, sample_mad(&sample, median)};
}

static MeanSd weighted_mean_sd(const WeightedValues *weighted, double low, double high) {
  Moments moments = weighted_moments(weighted, low, high);
  return moments_mean_sd(&moments);
}

static MeanSd compute_mean_sd(Sample *sample) {
  if (sample->count == 0) return (MeanSd){NAN, NAN};
  if (sample->weighted) return weighted_mean_sd(sample->weighted, -DBL_MAX, DBL_MAX);
  if (sample->frame) return frame_mean_sd(sample->frame, -DBL_MAX, DBL_MAX);
  const double *values = sample->selection.values;
  Moments moments = moments_of(sample->task, values, sample->count, values[0]);
  return moments_mean_sd(&moments);
}

MeanSd sample_mean_sd(Sample *sample) {
  if (!sample->has_mean_sd) sample->mean_sd = compute_mean_sd(sample);
  sample->has_mean_sd = true;
  return sample->mean_sd;
}

MeanSd sample_mean_sd_between(Sample *sample, double low, double high) {
  if (low == -DBL_MAX && high == DBL_MAX) return sample_mean_sd(sample);
  if (sample->weighted) return weighted_mean_sd(sample->weighted, low, high);
  if (sample->frame) return frame_mean_sd(sample->frame, low, high);
  Moments moments = moments_begin(0);
  for (int64_t i = 0; i < sample->count && task_tick(sample->task, 4); i++) {
    double x = sample->selection.values[i];
    if (x < low || x > high) continue;
    if (moments.count == 0) moments = moments_begin(x);
    moments_add(&moments, x);
  }
  return moments_mean_sd(&moments);
}

int64_t sample_outside(Sample *sample, double low, double high) {
  assert(!sample->frame && !sample->weighted);
  const double *values = sample->selection.values;
  int64_t outside = 0;
  for (int64_t i = 0; i < sample->count; i++) outside += (values[i] < low) | (values[i] > high);
  return outside;
}

static RangeSum sample_sum(Sample *sample, double low, double high, double scale) {
  if (!task_tick(sample->task, sample->frame ? 1 : sample->count)) return (RangeSum){0};
  if (!sample->frame) return range_sum(sample->selection.values, sample->count, low, high, scale);
  OrderedSet *ordered = frame_ordered(sample->frame);
  return ordered ? ordered_set_sum(ordered, low, high, scale) : (RangeSum){0};
}

int64_t sample_within(Sample *sample, double low, double high, double *mean) {
  if (sample->weighted) {
    Moments moments = weighted_moments(sample->weighted, low, high);
    *mean = moments_mean_sd(&moments).mean;
    return (int64_t)moments.count;
  }
  double scale = 1;
  RangeSum range = sample_sum(sample, low, high, scale);
  // A sum near overflow is taken again on a smaller scale.
  if (!(fabs(range.sum.high) < 0x1p990)) {
    scale = 0x1p-80;
    range = sample_sum(sample, low, high, scale);
  }
  *mean = NAN;
  if (range.count > 0) *mean = wide_round(wide_divide(range.sum, (double)range.count)) / scale;
  return range.count;
}

static const double *sort_in_place(Sample *sample) {
  double *values = sample->selection.values;
  sort_doubles(sample->task, values, sample->count);
  sample->run = (SortedRun){values, 0, sample->count};
  return values;
}

static double *copy_in_order(Sample *sample) {
  double *copy = arena_alloc(sample->task, sample->count, sizeof(double));
  if (!copy) return NULL;
  for (int64_t rank = 0; rank < sample->count; rank++) copy[rank] = sample_at(sample, rank);
  return copy;
}

const double *sample_sorted(Sample *sample) {
  assert(!sample->weighted);
  const double *sorted = sample->frame ? copy_in_order(sample) : sort_in_place(sample);
  return task_tick(sample->task, sample->count) ? sorted : NULL;
}
