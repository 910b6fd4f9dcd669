// outlier_events(source, time, columns): a row for each thing that happened to a series.
#include "stats/series/events.h"
#include "tables/listing.h"
#include "tables/series_input.h"
#include "tables/tables.h"

static const Option EVENTS_OPTIONS[] = {SERIES_ARGUMENTS, DATASET_OPTIONS, SERIES_MODEL_OPTIONS};

// Which series an event is in.
typedef struct {
  int32_t group;
  int column; // in the role
} EventPlace;

typedef struct {
  Listing listing;
  EventList events; // whose rows are positions in their groups
  EventPlace *places;
  int64_t place_capacity;
} EventsResult;

enum {
  EVENTS_GROUP,
  EVENTS_COL,
  EVENTS_KIND,
  EVENTS_FIRST_TIME,
  EVENTS_LAST_TIME,
  EVENTS_ROWS,
  EVENTS_SIZE
};

static Cell get_event_field(Task *task, TableResult *base, int64_t index, int variant) {
  EventsResult *result = (EventsResult *)base;
  const Dataset *data = &result->listing.data;
  const Event *event = &result->events.items[index];
  EventPlace place = result->places[index];
  GroupRows members = dataset_group(data, place.group);
  switch (variant) {
  case EVENTS_GROUP:
    return group_cell(task, &result->listing, place.group);
  case EVENTS_COL:
    return text_cell(data->roles[0].columns[place.column]->name);
  case EVENTS_KIND:
    return text_cell(event_kind_name(event->kind));
  case EVENTS_FIRST_TIME:
    return column_cell(data->time_column, group_row(members, event->first_row),
                       &((Listing *)base)->cursor);
  case EVENTS_LAST_TIME:
    return column_cell(data->time_column, group_row(members, event->last_row),
                       &((Listing *)base)->cursor);
  case EVENTS_ROWS:
    return integer_cell(event->row_count);
  default:
    return real_or_null(event->size);
  }
}

static const ResultColumn EVENTS_COLUMNS[] = {
    {"grp", get_event_field, .variant = EVENTS_GROUP, .is_join_key = true},
    {"col", get_event_field, .variant = EVENTS_COL},
    {"kind", get_event_field, .variant = EVENTS_KIND},
    {"first_time", get_event_field, .variant = EVENTS_FIRST_TIME},
    {"last_time", get_event_field, .variant = EVENTS_LAST_TIME},
    {"n_rows", get_event_field, .variant = EVENTS_ROWS},
    {"size", get_event_field, .variant = EVENTS_SIZE},
};

static void list_events_at(Task *task, EventPlace place, double period, EventsResult *result) {
  const Dataset *data = &result->listing.data;
  const Column *column = data->roles[0].columns[place.column];
  int64_t first = result->events.count;
  ArenaMark mark = arena_mark(task);
  SeriesRows rows =
      series_of_group(task, data, column, dataset_group(data, place.group), &data->roles[1]);
  find_events(task, rows, period, &result->events);
  arena_release(task, mark);
  int64_t count = result->events.count;
  if (count == first) return;
  EventPlace *places =
      task_reserve(task, result->places, &result->place_capacity, count, sizeof place);
  if (!places) return;
  result->places = places;
  for (int64_t i = first; i < count; i++) places[i] = place;
}

static void compute_events(Task *task, const Arguments *arguments, TableResult *base) {
  EventsResult *result = (EventsResult *)base;
  DatasetRequest request = series_request(task, arguments);
  if (!task_ok(task) || !listing_read(task, &request, &result->listing)) return;
  const Dataset *data = &result->listing.data;
  double period = read_cycle(task, data, arguments);
  for (int32_t group = 0; group < data->group_count; group++) {
    for (int column = 0; column < data->roles[0].count && task_ok(task); column++) {
      list_events_at(task, (EventPlace){group, column}, period, result);
    }
  }
  base->count = result->events.count;
}

static void release_events(TableResult *base) {
  EventsResult *result = (EventsResult *)base;
  sqlite3_free(result->events.items);
  sqlite3_free(result->places);
  listing_end(&result->listing);
}

void define_outlier_events(Registry *registry) {
  static const TableFunction function = {
      "outlier_events",         EVENTS_COLUMNS,       COUNT_OF(EVENTS_COLUMNS), EVENTS_OPTIONS,
      COUNT_OF(EVENTS_OPTIONS), sizeof(EventsResult), compute_events,           release_events};
  define_table_function(registry, &function);
}
