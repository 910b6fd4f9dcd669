// Each column as a series: what outlier_series and outlier_events find in it, and its picture.
#include "plot/plots.h"
#include "report/evidence.h"
#include "stats/series/baseline.h"
#include "stats/series/events.h"
#include "tables/series_input.h"
#include "text/characters.h"

// Of a longer log, only the latest rows are judged: a sample would lose the neighbours.
enum { SERIES_CELLS = 2000000, FEWEST_SERIES_ROWS = 10000, SERIES_MARKS = 150 };

static void list_doubts_in_time(Evidence *evidence, ColumnEvidence *found, SeriesRows rows,
                                SeriesFences fences) {
  for (int32_t i = 0; i < rows.count && task_tick(evidence->task, 4); i++) {
    double x = rows.values[i];
    int32_t row = group_row(evidence->series_rows, i);
    FoundCell cell = judge_against_baseline(x, fences, i, SERIES_DEFAULT_K);
    if (cell.finding == FOUND_NOTHING || cell.finding == FOUND_MISSING) continue;
    if (cell.finding != FOUND_UNREADABLE && !is_flagged_by_rule(found, x)) {
      Suspect suspect = {row, fabs(cell.score), fences.expected[i]};
      suspects_add(&found->suspects[DOUBT_IN_TIME], suspect);
    }
    // Its neighbours say more about an error's true value than its row does.
    for (Doubt doubt = 0; doubt < DOUBT_IN_TIME; doubt++) {
      Suspect *error = suspect_in_row(&found->suspects[doubt], row);
      if (error) error->expected = fences.expected[i];
    }
  }
}

// An error would squeeze the rest into a line, so it is drawn on the frame, as an infinity is.
static char *draw_one_series(Evidence *evidence, const ColumnEvidence *found, SeriesRows rows,
                             SeriesFences fences) {
  Task *task = evidence->task;
  SeriesPoint *points = task_alloc(task, rows.count, sizeof *points);
  if (!points) return NULL;
  for (int64_t i = 0; i < rows.count; i++) {
    double x = rows.values[i];
    bool is_outside = is_outside_fences(fences, i, x);
    if (is_outside && is_flagged_by_rule(found, x)) x = copysign(INFINITY, x - fences.expected[i]);
    points[i] = (SeriesPoint){rows.times[i], x, fences.low[i], fences.high[i]};
  }
  const char *time = evidence->data.time_column->name, *name = found->column->name;
  PlotOptions options = {.x_label = label_of(time, (int64_t)strlen(time)),
                         .y_label = label_of(name, (int64_t)strlen(name)),
                         .outlier_budget = SERIES_MARKS};
  sqlite3_str *svg = sqlite3_str_new(task_db(task));
  plot_series(task, svg, points, rows.count, evidence->data.times_are_dates, &options);
  sqlite3_free(points);
  return task_finish_text(task, svg);
}

// A log often has its time a second time, in parts. What happens to those is no news.
static bool is_part_of_time(const Column *column) {
  static const char *const parts[] = {
      "year",        "quarter",      "month",       "week",        "weekday",      "day",
      "hour",        "minute",       "second",      "day_of_week", "day_of_month", "date_of_month",
      "day_of_year", "week_of_year", "hour_of_day", NULL};
  return is_among_words(column->name, strchr(column->name, 0), parts);
}

void examine_series(Evidence *evidence) {
  Task *task = evidence->task;
  const Dataset *data = &evidence->data;
  if (!data->time_column || data->rows == 0 || evidence->column_count == 0) return;
  GroupRows all = dataset_group(data, 0);
  int64_t count =
      min_int(all.count, max_int(SERIES_CELLS / evidence->column_count, FEWEST_SERIES_ROWS));
  evidence->series_rows = (GroupRows){all.rows, all.count - (int32_t)count, (int32_t)count};
  double *memory = task_alloc(task, 5 * count, sizeof *memory);
  for (int i = 0; i < evidence->column_count && task_ok(task); i++) {
    ColumnEvidence *found = &evidence->columns[i];
    SeriesRows rows = series_of_group(data, found->column, evidence->series_rows, memory);
    SeriesFences fences = {memory + 2 * count, memory + 3 * count, memory + 4 * count};
    fit_baseline(task, rows, SERIES_DEFAULT_K, FIND_CYCLES, fences);
    if (!is_part_of_time(found->column)) {
      list_doubts_in_time(evidence, found, rows, fences);
      find_events(task, rows, FIND_CYCLES, &found->events);
    }
    found->series_plot = draw_one_series(evidence, found, rows, fences);
  }
  sqlite3_free(memory);
}
