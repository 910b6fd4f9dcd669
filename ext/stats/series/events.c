#include "stats/series/events.h"

#include "stats/order/ranking.h"
#include "stats/series/compass.h"
#include "stats/series/counter.h"
#include "stats/series/predictors.h"
#include "stats/series/records.h"
#include "stats/series/shifts.h"
#include "stats/series/stretches.h"

// Events are found among the rows that have a reading, and reported among the caller's.
typedef struct {
  Readings readings; // no value is NaN
  int32_t *rows;     // the caller's row for each
} KnownRows;

// Unlike gather_readings(), this keeps a run that is far out, which is a flat.
static KnownRows gather_known_rows(Task *task, SeriesRows rows) {
  KnownRows known = {.rows = arena_alloc(task, rows.count, sizeof(int32_t))};
  double *times = arena_alloc(task, rows.count, sizeof *times);
  Readings *readings = &known.readings;
  *readings = gather_readings(task, rows);
  int64_t count = 0;
  for (int64_t i = 0; i < rows.count && task_tick(task, 1); i++) {
    if (!isfinite(rows.values[i]) || repeats_row_before(rows, i)) continue;
    times[count] = rows.times[i];
    readings->values[count] =
        clamp_real(rows.values[i] / readings->unit, -LARGEST_READING, LARGEST_READING);
    known.rows[count++] = (int32_t)i;
  }
  readings->series.times = times;
  readings->known = readings->series.count = count;
  if (count < rows.count) series_measure_steps(task, &readings->series);
  return known;
}

// A stuck sensor follows no cycle, and would spoil the fit of one.
static Readings without_flats(Task *task, const Readings *readings, const EventList *events) {
  Readings rest = *readings;
  rest.series.values = rest.values = arena_alloc(task, readings->known, sizeof(double));
  if (!rest.values) return rest;
  memcpy(rest.values, readings->values, (size_t)readings->known * sizeof(double));
  for (int64_t e = 0; e < events->count; e++) {
    const Event *flat = &events->items[e];
    if (flat->kind != EVENT_FLAT) continue;
    for (int64_t i = flat->first_row + 1; i <= flat->last_row; i++) rest.values[i] = NAN;
    rest.known -= flat->last_row - flat->first_row;
  }
  return rest.known < FEWEST_READINGS ? *readings : rest;
}

static void find_changes_of_level(Task *task, const Readings *readings, double period,
                                  EventList *events) {
  if (readings->known < FEWEST_READINGS || holds_directions(task, readings)) return;
  if (is_counter(task, readings->series)) {
    find_resets(task, readings->series, events);
    return;
  }
  Readings moving = without_flats(task, readings, events);
  SeriesModel model = fit_series_model(task, &moving, period);
  double *levels = arena_alloc(task, readings->known, sizeof *levels);
  if (!levels) return;
  for (int64_t i = 0; i < readings->known; i++) {
    bool is_stuck = isnan(moving.values[i]) && model.cycles.count == 0;
    levels[i] = is_stuck ? levels[i - 1] : model.cleaned[i] - model.seasonal[i];
  }
  find_shifts(task, &model, levels, events);
  find_records(task, readings, &model, events);
}

static Event event_among_rows(Event event, const KnownRows *known, const double *values) {
  event.row_count = event.last_row - event.first_row + 1;
  event.first_row = known->rows[event.first_row];
  event.last_row = known->rows[event.last_row];
  event.peak_row = known->rows[event.peak_row];
  if (event.kind == EVENT_GAP) {
    event.row_count = event.last_row - event.first_row - 1;
  } else if (event.kind == EVENT_FLAT || event.kind == EVENT_RECORD) {
    event.size = values[event.peak_row];
  } else {
    event.size *= known->readings.unit;
  }
  return event;
}

// The last row at which a flat or a shift would itself set a record; -1 for other events.
static int64_t last_row_explained(const Event *event) {
  if (event->kind == EVENT_FLAT) return event->last_row + 1;
  return event->kind == EVENT_SHIFT ? event->first_row + SHORT_MEAN_ROWS - 1 : -1;
}

static void sort_events(Task *task, Event *events, int64_t count) {
  Ranked *order = arena_alloc(task, count, sizeof *order);
  Event *copies = arena_alloc(task, count, sizeof *copies);
  if (!copies) return;
  for (int64_t i = 0; i < count; i++) {
    order[i] = (Ranked){(double)events[i].first_row, (int32_t)i};
    copies[i] = events[i];
  }
  sort_ranked(task, order, count, NULL, NULL);
  for (int64_t i = 0; i < count && task_ok(task); i++) events[i] = copies[order[i].row];
}

// Leaves out the records that other events explain.
static void report_events(Task *task, EventList *found, const KnownRows *known,
                          const double *values, EventList *events) {
  sort_events(task, found->items, found->count);
  int64_t explained = -1;
  for (int64_t i = 0; i < found->count && task_ok(task); i++) {
    Event event = found->items[i];
    explained = max_int(explained, last_row_explained(&event));
    if (event.kind == EVENT_RECORD && event.first_row <= explained) continue;
    add_event(task, events, event_among_rows(event, known, values));
  }
  sqlite3_free(found->items);
}

static void find_own_events(Task *task, SeriesRows rows, double period, EventList *events) {
  KnownRows known = gather_known_rows(task, rows);
  if (!task_ok(task)) return;
  EventList found = {0};
  find_gaps(task, known.readings.series, rows.is_local_time, &found);
  find_flats(task, known.readings.series, &found);
  find_changes_of_level(task, &known.readings, period, &found);
  report_events(task, &found, &known, rows.values, events);
}

static void find_partings(Task *task, SeriesRows rows, EventList *events) {
  double *differences = arena_alloc(task, rows.count, sizeof *differences);
  if (!differences || !follow_predictors(task, rows, differences)) return;
  for (int64_t i = 0; i < rows.count; i++) differences[i] = rows.values[i] - differences[i];
  Readings own = gather_readings(task, rows);
  rows.values = differences;
  KnownRows known = gather_known_rows(task, rows);
  if (!task_ok(task)) return;
  known.readings.resolution = own.resolution * own.unit / known.readings.unit;
  EventList found = {0};
  find_drifts(task, &known.readings, &found);
  report_events(task, &found, &known, differences, events);
}

void find_events(Task *task, SeriesRows rows, double period, EventList *events) {
  ArenaMark mark = arena_mark(task);
  int64_t first = events->count;
  find_own_events(task, rows, period, events);
  arena_release(task, mark);
  if (rows.predictor_count > 0) find_partings(task, rows, events);
  if (events->count > first) sort_events(task, events->items + first, events->count - first);
  arena_release(task, mark);
}
