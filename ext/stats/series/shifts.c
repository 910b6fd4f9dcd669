// A shift is sought wherever the mean of the window after a row differs most from that of the
// window before it. It must be large, abrupt, and beyond what the series' wandering would explain.
#include "stats/series/shifts.h"

// A window is a quarter of the series, within these bounds.
enum { SHORTEST_WINDOW = 6, LONGEST_WINDOW = 64 };

// The least change, in standard deviations of the rows in the two windows.
#define SHIFT_DEVIATIONS 1.5

// The least change in standard errors, which allow for the correlation of those rows.
#define SHIFT_STANDARD_ERRORS 6.5

// Between short windows, the change must still be this share of itself, and this many standard
// deviations of such changes over the whole series.
#define ABRUPT_SHARE 0.6
#define ABRUPT_DEVIATIONS 3

// A shift fades if within so many rows a window's mean is half of the way back to the old level.
enum { FADING_ROWS = 512 };

// Shifts that fade are how a series behaves, as cold fronts are, if there are this many.
enum { FEWEST_USUAL_FADES = 4 };

typedef struct {
  const double *levels;
  int64_t count, window, short_window;
  double *changes;       // [count], between the windows on either side of each row
  double usual_jump;     // the median change between short windows, which a trend moves off 0
  double jump_deviation; // the robust standard deviation of those changes
} ShiftSearch;

static double mean_of_rows(const double *values, int64_t begin, int64_t end) {
  double sum = 0;
  for (int64_t i = begin; i < end; i++) sum += values[i];
  return sum / (double)(end - begin);
}

// The mean of `window` rows from each row on, less that of as many before it; NaN near the ends.
static void window_changes(const ShiftSearch *search, int64_t window, double *changes) {
  const double *levels = search->levels;
  for (int64_t row = 0; row < search->count; row++) {
    if (row < window || row + window > search->count) {
      changes[row] = NAN;
    } else if (row % window == 0) { // afresh, so that rounding errors do not last
      double before = mean_of_rows(levels, row - window, row);
      changes[row] = mean_of_rows(levels, row, row + window) - before;
    } else {
      double gained = levels[row - 1 + window] - 2 * levels[row - 1] + levels[row - 1 - window];
      changes[row] = changes[row - 1] + gained / (double)window;
    }
  }
}

static void measure_jumps(Task *task, ShiftSearch *search) {
  double *jumps = search->changes;
  window_changes(search, search->short_window, jumps);
  search->usual_jump = sampled_quantile(task, jumps, search->count, 0.5);
  for (int64_t i = 0; i < search->count; i++) jumps[i] -= search->usual_jump;
  search->jump_deviation = sampled_size_quantile(task, jumps, search->count, 0.68);
}

static bool is_greatest_change(const ShiftSearch *search, int64_t row) {
  double size = fabs(search->changes[row]);
  for (int64_t distance = 1; distance < search->window; distance++) {
    if (fabs(search->changes[row - distance]) >= size) return false;
    if (fabs(search->changes[row + distance]) > size) return false;
  }
  return size > 0;
}

// The row near `row` that splits its two windows into the two most different parts.
static int64_t best_split(const ShiftSearch *search, int64_t row) {
  int64_t begin = row - search->window, end = row + search->window;
  double mean = mean_of_rows(search->levels, begin, end);
  double excess = 0, best_gain = 0;
  for (int64_t split = begin + 1; split < end; split++) {
    excess += search->levels[split - 1] - mean;
    double gain = excess * excess / (double)((split - begin) * (end - split));
    if (gain <= best_gain) continue;
    best_gain = gain;
    row = split;
  }
  return row;
}

// The two windows around a row.
typedef struct {
  double before, after; // their means
  double deviation;     // of their rows about those means
  double standard_error;
} Step;

static Step measure_step(const ShiftSearch *search, int64_t row, int64_t window) {
  int64_t begin = max_int(0, row - window);
  int64_t end = min_int(search->count, row + window);
  Step step = {.before = mean_of_rows(search->levels, begin, row),
               .after = mean_of_rows(search->levels, row, end)};
  double squares = 0, products = 0, previous = 0;
  for (int64_t i = begin; i < end; i++) {
    double error = search->levels[i] - (i < row ? step.before : step.after);
    squares += error * error;
    products += error * previous;
    previous = error;
  }
  step.deviation = sqrt(squares / (double)(end - begin - 2));
  // Errors with a correlation of r are worth (1 - r) / (1 + r) as many independent ones.
  double correlation = products > 0 ? products / squares : 0;
  double weight = 1 / (double)(row - begin) + 1 / (double)(end - row);
  step.standard_error = step.deviation * sqrt(weight * (1 + correlation) / (1 - correlation));
  return step;
}

// In a short series, rows beyond the windows add to the evidence, unless they hold another shift.
static Step clearest_step(const ShiftSearch *search, int64_t row) {
  Step near = measure_step(search, row, search->window);
  Step wide = measure_step(search, row, LONGEST_WINDOW);
  return wide.standard_error < near.standard_error ? wide : near;
}

static bool is_abrupt(const ShiftSearch *search, int64_t row, double change) {
  int64_t window = search->short_window;
  if (row < window || row + window > search->count) return false;
  double before = mean_of_rows(search->levels, row - window, row);
  double jump = mean_of_rows(search->levels, row, row + window) - before - search->usual_jump;
  return jump / change >= ABRUPT_SHARE && fabs(jump) > ABRUPT_DEVIATIONS * search->jump_deviation;
}

static bool is_shift(const ShiftSearch *search, int64_t row, Step step, double rounding) {
  double change = step.after - step.before;
  return fabs(change) > SHIFT_DEVIATIONS * max_real(step.deviation, 2 * rounding) &&
         fabs(change) > SHIFT_STANDARD_ERRORS * step.standard_error &&
         is_abrupt(search, row, change);
}

// The cycles are poorly known beside a shift, so only a pulse that is larger than it is left out.
static double reading_near_shift(const SeriesModel *model, int64_t row, Step step) {
  double value = model->series.values[row], cleaned = model->cleaned[row];
  bool is_sound = fabs(value - cleaned) < fabs(step.after - step.before);
  return transform_back(model->transform, is_sound ? value : cleaned);
}

// The change on the scale of the readings. Where the cycle grows with the level, that varies with
// the phase, so it is measured between whole turns if they are short.
static double shift_size(const SeriesModel *model, int64_t row, Step step) {
  Transform transform = model->transform;
  double turn = round(model->cycles.strongest / model->series.step);
  int64_t room = min_int(LONGEST_WINDOW, min_int(row, model->series.count - row));
  if (isinf(transform.knee) || !(turn <= (double)room)) {
    return transform_back(transform, step.after + model->seasonal[row]) -
           transform_back(transform, step.before + model->seasonal[row]);
  }
  double sum = 0;
  for (int64_t i = row; i < row + (int64_t)turn; i++) {
    sum += reading_near_shift(model, i, step) - reading_near_shift(model, i - (int64_t)turn, step);
  }
  return sum / turn;
}

// The middle of the first window by which a shift has faded, or `end`.
static int64_t end_of_shift(const ShiftSearch *search, int64_t row, int64_t end) {
  Step step = clearest_step(search, row);
  int64_t window = search->window;
  int64_t last_end = min_int(end, row + FADING_ROWS);
  for (int64_t begin = row; begin + window <= last_end; begin += search->short_window) {
    double mean = mean_of_rows(search->levels, begin, begin + window);
    if ((mean - step.before) / (step.after - step.before) < 0.5) return begin + window / 2;
  }
  return end;
}

// Lists the abrupt changes, without their last rows.
static void find_steps(Task *task, const ShiftSearch *search, const SeriesModel *model,
                       EventList *steps) {
  int64_t previous_row = -1;
  int64_t last_peak = search->count - search->window;
  for (int64_t peak = search->window; peak <= last_peak && task_tick(task, 4); peak++) {
    if (!is_greatest_change(search, peak)) continue;
    int64_t row = best_split(search, peak);
    Step step = clearest_step(search, row);
    double rounding = rounding_deviation(model, step.after + model->seasonal[row]);
    if (row <= previous_row || !is_shift(search, row, step, rounding)) continue;
    Event shift = {.kind = EVENT_SHIFT, .first_row = row, .size = shift_size(model, row, step)};
    add_event(task, steps, shift);
    previous_row = row;
  }
}

// The first row of the step after this one, or the count of rows.
static int64_t next_step_row(const ShiftSearch *search, const EventList *steps, int64_t index) {
  return index + 1 < steps->count ? steps->items[index + 1].first_row : search->count;
}

static bool has_faded(const ShiftSearch *search, const EventList *steps, int64_t index) {
  return steps->items[index].last_row + 1 < next_step_row(search, steps, index);
}

static void list_shifts(Task *task, const ShiftSearch *search, EventList *steps,
                        EventList *events) {
  int64_t fades = 0;
  for (int64_t i = 0; i < steps->count && task_tick(task, FADING_ROWS); i++) {
    Event *shift = &steps->items[i];
    shift->last_row = end_of_shift(search, shift->first_row, next_step_row(search, steps, i)) - 1;
    fades += has_faded(search, steps, i);
  }
  for (int64_t i = 0; i < steps->count && task_ok(task); i++) {
    if (fades >= FEWEST_USUAL_FADES && has_faded(search, steps, i)) continue;
    add_event(task, events, steps->items[i]);
  }
}

void find_shifts(Task *task, const SeriesModel *model, const double *levels, EventList *events) {
  int64_t count = model->series.count;
  int64_t window = min_int(count / 4, LONGEST_WINDOW);
  if (window < SHORTEST_WINDOW) return;
  ShiftSearch search = {levels, count, window, max_int(window / 4, 2), NULL, 0, 0};
  search.changes = task_alloc(task, count, sizeof(double));
  if (!search.changes) return;
  measure_jumps(task, &search);
  window_changes(&search, window, search.changes);
  EventList steps = {0};
  find_steps(task, &search, model, &steps);
  list_shifts(task, &search, &steps, events);
  sqlite3_free(steps.items);
  sqlite3_free(search.changes);
}
