// A growing list of the events of a series.
#ifndef OUTLIER_STATS_SERIES_EVENT_LIST_H
#define OUTLIER_STATS_SERIES_EVENT_LIST_H

#include "base/task.h"

typedef enum {
  EVENT_GAP,
  EVENT_FLAT,
  EVENT_SHIFT,
  EVENT_RECORD,
  EVENT_RESET,
  EVENT_DRIFT
} EventKind;

static inline const char *event_kind_name(EventKind kind) {
  static const char *const names[] = {
      [EVENT_GAP] = "gap",       [EVENT_FLAT] = "flat",   [EVENT_SHIFT] = "shift",
      [EVENT_RECORD] = "record", [EVENT_RESET] = "reset", [EVENT_DRIFT] = "drift"};
  return names[kind];
}

typedef struct {
  EventKind kind;
  int64_t first_row, last_row; // of a gap, the readings on either side
  int64_t row_count;           // the readings from first to last; of a gap, the rows between them
  int64_t peak_row;            // of a flat or a record, the row whose value is its size
  double size;
} Event;

// A zeroed list is empty. Its owner frees `items`.
typedef struct {
  Event *items;
  int64_t count, capacity;
} EventList;

static inline void add_event(Task *task, EventList *list, Event event) {
  Event *items = task_reserve(task, list->items, &list->capacity, list->count + 1, sizeof event);
  if (!items) return;
  list->items = items;
  list->items[list->count++] = event;
}

#endif
