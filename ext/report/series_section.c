// With order_by: each measurement of each group as a picture, with its events.
#include "dataset/series_rows.h"
#include "plot/plots.h"
#include "report/page.h"
#include "sql/cell_tuple.h"
#include "stats/order/ranking.h"
#include "stats/series/baseline.h"
#include "stats/series/events.h"
#include "text/characters.h"
#include "text/decimal.h"

enum { MOST_SERIES = 24, MOST_EVENTS = 12, MOST_SERIES_MARKS = 150, MOST_SERIES_ROWS = 100000 };

static void write_event(Page *page, GroupRows rows, const Event *event) {
  const Column *time = page->data.time_column;
  CellCursor cursor = {0};
  Label first = short_label(column_cell(time, group_row(rows, event->first_row), &cursor));
  Label last = short_label(column_cell(time, group_row(rows, event->last_row), &cursor));
  if (event->kind == EVENT_GAP) {
    write_html(page, "<li>No readings");
  } else if (event->kind == EVENT_FLAT) {
    write_html(page, "<li>Stayed at @ for @", label_of_number(event->size).text,
               counted(event->row_count, "reading").text);
  } else if (event->kind == EVENT_SHIFT) {
    write_html(page, "<li>The level @ by @", event->size > 0 ? "rose" : "fell",
               decimal_text_rounded(fabs(event->size), 3).text);
  } else {
    write_html(page, "<li>A @", event_kind_name(event->kind));
  }
  bool is_moment = event->kind == EVENT_SHIFT || event->first_row == event->last_row;
  write_html(page,
             is_moment ? " at <time>@</time>.</li>\n"
                       : " from <time>@</time> to <time>@</time>.</li>\n",
             first.text, last.text);
}

// A record that is a finding has been shown already.
static void write_events(Page *page, GroupRows rows, SeriesRows series, const double *sound) {
  EventList events = {0};
  find_events(page->task, series, FIND_CYCLES, &events);
  int64_t kept = 0;
  for (int64_t i = 0; i < events.count; i++) {
    Event event = events.items[i];
    if (event.kind == EVENT_RECORD && isnan(sound[group_row(rows, event.peak_row)])) continue;
    events.items[kept++] = event;
  }
  events.count = kept;
  int64_t earlier = max_int(events.count - MOST_EVENTS, 0);
  write_html(page, "<ul>\n");
  if (earlier > 0) {
    write_html(page, "<li class=\"aside\">@ came before these.</li>\n",
               counted(earlier, "event").text);
  }
  for (int64_t i = earlier; i < events.count; i++) write_event(page, rows, &events.items[i]);
  write_html(page, "</ul>");
  sqlite3_free(events.items);
}

// The band is that of outlier_series, widened where needed so that only findings lie outside it.
// One that would squeeze the rest into a line is drawn on the frame, as an infinity is.
static SeriesPoint point_to_draw(SeriesPoint point, bool is_finding, const Figures *sound) {
  if (!is_finding) {
    point.low = min_real(point.x, point.low);
    point.high = max_real(point.x, point.high);
    return point;
  }
  double reach = sound->greatest - sound->least;
  if (point.x > sound->greatest + reach) point.x = INFINITY;
  if (point.x < sound->least - reach) point.x = -INFINITY;
  return point;
}

// `sound` is the column by row, with NaN for each finding.
static void write_series_picture(Page *page, const Column *column, GroupRows rows,
                                 const double *sound) {
  Task *task = page->task;
  SeriesRows series = series_of_group(task, &page->data, column, rows, NULL);
  int64_t count = series.count;
  double *kept = arena_alloc(task, count, sizeof *kept);
  SeriesFences band = allocate_fences(task, count);
  SeriesPoint *points = arena_alloc(task, count, sizeof *points);
  if (!points) return;
  fit_baseline(task, series, SERIES_DEFAULT_K, FIND_CYCLES, band);
  if (!task_ok(task)) return;
  for (int64_t i = 0; i < count; i++) kept[i] = sound[group_row(rows, i)];
  Figures figures = figures_of(task, kept, count);
  for (int64_t i = 0; i < count; i++) {
    int32_t row = group_row(rows, i);
    SeriesPoint point = {series.times[i], number_as_written(column, row), band.low[i],
                         band.high[i]};
    points[i] = point_to_draw(point, isnan(sound[row]), &figures);
  }
  PlotOptions options = {.x_label = cell_label(text_cell(page->data.time_column->name)),
                         .y_label = cell_label(text_cell(column->name)),
                         .outlier_budget = MOST_SERIES_MARKS};
  plot_series(task, page->html, points, count, page->data.times_are_dates, &options);
  write_events(page, rows, series, sound);
}

static void write_one_series(Page *page, int number, int32_t group) {
  const Dataset *data = &page->data;
  const Column *column = checked_column(page, number);
  GroupRows rows = dataset_group(data, group);
  write_html(page, "<div class=\"panel\"><h3>@", column->name);
  if (data->group_by.count > 0) {
    const Cell *values = cell_set_tuple(&data->group_values, group);
    write_html(page, " in group @", tuple_text(values, data->group_by.count).text);
  }
  while (rows.count > 0 && isnan(data->times[group_row(rows, rows.count - 1)])) rows.count--;
  if (rows.count > MOST_SERIES_ROWS) {
    rows = (GroupRows){rows.rows, rows.begin + rows.count - MOST_SERIES_ROWS, MOST_SERIES_ROWS};
    write_html(page, ", the latest @", counted(rows.count, "row").text);
  }
  write_html(page, "</h3>\n<div class=\"beside\">");
  ArenaMark mark = arena_mark(page->task);
  double *sound = arena_alloc(page->task, data->rows, sizeof *sound);
  if (sound) {
    memcpy(sound, column->values, (size_t)data->rows * sizeof *sound);
    overwrite_findings(page, number, sound, NAN);
    write_series_picture(page, column, rows, sound);
  }
  arena_release(page->task, mark);
  write_html(page, "</div></div>\n");
}

// A log often has its time a second time, in parts. What happens to those is no news.
static bool is_part_of_time(const Column *column) {
  static const char *const parts[] = {
      "year",        "quarter",      "month",       "week",        "weekday",      "day",
      "hour",        "minute",       "second",      "day_of_week", "day_of_month", "date_of_month",
      "day_of_year", "week_of_year", "hour_of_day", NULL};
  return is_among_words(column->name, strchr(column->name, 0), parts);
}

// A series is numbered by its column and then its group. Those with the most findings come first.
static Ranked *rank_series(Page *page, int32_t *count) {
  const Dataset *data = &page->data;
  const Findings *findings = &page->inspection.findings;
  int64_t all = (int64_t)page->inspection.columns.count * data->group_count;
  Ranked *series = arena_alloc_zeroed(page->task, all, sizeof *series);
  for (int64_t i = 0; series && i < findings->count; i++) {
    const Finding *finding = &findings->items[i];
    if (finding->row == EVERY_ROW || finding->column == EVERY_COLUMN) continue;
    series[finding->column * data->group_count + dataset_group_of(data, finding->row)].key--;
  }
  *count = 0;
  for (int32_t i = 0; series && i < all && task_tick(page->task, 32); i++) {
    int number = i / data->group_count;
    if (page->columns[number].figures.count == 0) continue;
    if (is_part_of_time(checked_column(page, number))) continue;
    series[(*count)++] = (Ranked){series[i].key, i};
  }
  sort_ranked(page->task, series, *count, NULL, NULL);
  return series;
}

void write_series(Page *page) {
  if (!page->data.time_column) return;
  int32_t count = 0, groups = page->data.group_count;
  const Ranked *series = rank_series(page, &count);
  if (count == 0) return;
  write_html(page, "<section id=\"series\"><h2>Over time</h2>\n<p>The band shows what was expected "
                   "of each reading. An arrowhead on the frame is a value off the scale.</p>\n");
  for (int32_t i = 0; i < min_int(count, MOST_SERIES) && task_ok(page->task); i++) {
    write_one_series(page, series[i].row / groups, series[i].row % groups);
  }
  if (count > MOST_SERIES) {
    write_html(page, "<p class=\"aside\">Of @ series, these have the most findings.</p>\n",
               count_label(count).text);
  }
  write_html(page, "</section>\n");
}
