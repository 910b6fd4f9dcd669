#include "stats/series/running_median.h"

// A short array in ascending order, between two infinities, changed without branching on its
// values.
typedef struct {
  double values[2 * LONGEST_RUN + 4]; // from values[1]
  int count;
} SortedWindow;

static void sorted_window_insert(SortedWindow *window, double value) {
  double *values = window->values;
  values[++window->count] = INFINITY;
  for (int i = window->count; i >= 1; i--) values[i] = clamp_real(value, values[i - 1], values[i]);
}

static void sorted_window_remove(SortedWindow *window, double value) {
  double *values = window->values;
  int below = 0;
  for (int i = 1; i <= window->count; i++) below += values[i] < value;
  memmove(values + below + 1, values + below + 2, (size_t)(window->count - below) * sizeof *values);
  window->count--;
}

static void unbroken_running_median(Task *task, const double *values, int64_t count,
                                    double *medians) {
  SortedWindow window = {.values = {-INFINITY}};
  int64_t begin = 0, end = 0;
  for (int64_t i = 0; i < count && task_tick(task, LONGEST_RUN); i++) {
    for (; begin < i - LONGEST_RUN; begin++) sorted_window_remove(&window, values[begin]);
    for (; end < min_int(count, i + LONGEST_RUN + 1); end++) {
      sorted_window_insert(&window, values[end]);
    }
    medians[i] = (window.values[(window.count + 1) / 2] + window.values[window.count / 2 + 1]) / 2;
  }
}

void running_median(Task *task, Series series, double *medians) {
  for (int64_t begin = 0, end = 0; begin < series.count; begin = end) {
    end = series_next_gap(series, begin, long_gap(series));
    unbroken_running_median(task, series.values + begin, end - begin, medians + begin);
  }
}
