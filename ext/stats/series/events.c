#include "stats/series/events.h"

#include "stats/order/ranking.h"
#include "stats/series/compass.h"
#include "stats/series/records.h"
#include "stats/series/shifts.h"
#include "stats/series/stretches.h"

// Gives each NaN the last value before it, or at the start the first after it.
static void carry_over_unknown(double *values, int64_t count) {
  int64_t first = 0;
  while (first < count && isnan(values[first])) first++;
  double last = first < count ? values[first] : 0;
  for (int64_t i = 0; i < count; i++) {
    if (isnan(values[i])) values[i] = last;
    last = values[i];
  }
}

// A stuck sensor says nothing about the level.
static void blank_flats(const EventList *events, double *levels) {
  for (int64_t e = 0; e < events->count; e++) {
    const Event *event = &events->items[e];
    if (event->kind != EVENT_FLAT) continue;
    for (int64_t i = event->first_row; i <= event->last_row; i++) levels[i] = NAN;
  }
}

static void find_changes_of_level(Task *task, const Readings *readings, double period,
                                  EventList *events) {
  Decomposition parts;
  decompose_series(task, readings, period, &parts);
  if (task_ok(task)) {
    double *levels = parts.adjusted;
    if (parts.cycles.count > 0) blank_flats(events, levels);
    carry_over_unknown(levels, parts.series.count);
    find_shifts(task, &parts, levels, events);
    find_records(task, readings, &parts, events);
  }
  decomposition_end(&parts);
}

// The last row at which a flat or a shift would itself set a record; -1 for other events.
static int64_t last_row_explained(const Event *event) {
  if (event->kind == EVENT_FLAT) return event->last_row + 1;
  return event->kind == EVENT_SHIFT ? event->first_row + SHORT_MEAN_ROWS - 1 : -1;
}

// An event is found among the readings, and reported among the caller's rows.
static Event event_among_rows(Event event, const Readings *readings, const double *values) {
  event.row_count = event.last_row - event.first_row + 1;
  event.first_row = readings->rows[event.first_row];
  event.last_row = readings->rows[event.last_row];
  event.peak_row = readings->rows[event.peak_row];
  if (event.kind == EVENT_GAP) {
    event.row_count = event.last_row - event.first_row - 1;
  } else if (event.kind == EVENT_SHIFT) {
    event.size *= readings->unit;
  } else {
    event.size = values[event.peak_row];
  }
  return event;
}

// Appends what was found in the order of time, without the records that other events explain.
static void report_events(Task *task, const EventList *found, const Readings *readings,
                          const double *values, EventList *events) {
  Ranked *order = task_alloc(task, found->count, sizeof *order);
  if (!order) return;
  for (int64_t i = 0; i < found->count; i++) {
    order[i] = (Ranked){(double)found->items[i].first_row, (int32_t)i};
  }
  sort_ranked(task, order, found->count, NULL, NULL);
  int64_t explained = -1;
  for (int64_t i = 0; i < found->count && task_ok(task); i++) {
    Event event = found->items[order[i].row];
    explained = max_int(explained, last_row_explained(&event));
    if (event.kind == EVENT_RECORD && event.first_row <= explained) continue;
    add_event(task, events, event_among_rows(event, readings, values));
  }
  sqlite3_free(order);
}

void find_events(Task *task, SeriesRows rows, double period, EventList *events) {
  EventList found = {0};
  Readings readings = gather_readings(task, rows);
  find_gaps(task, readings.series, &found);
  find_flats(task, readings.series, &found);
  bool has_level = task_ok(task) && readings.series.count >= FEWEST_READINGS &&
                   !holds_directions(task, &readings);
  if (has_level) find_changes_of_level(task, &readings, period, &found);
  report_events(task, &found, &readings, rows.values, events);
  sqlite3_free(found.items);
  readings_end(&readings);
}
