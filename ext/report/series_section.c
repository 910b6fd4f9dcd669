// Each series with its band and its events. Those in which nothing happened are folded away.
#include "report/page.h"

enum { MOST_EVENTS = 12 };

static Label time_at_position(const Evidence *evidence, int64_t position) {
  return stored_label(evidence->data.time_column,
                      group_row(evidence->series_rows, (int32_t)position));
}

static void write_event(Page *page, const ColumnEvidence *found, const Event *event) {
  Label first = time_at_position(page->evidence, event->first_row);
  Label last = time_at_position(page->evidence, event->last_row);
  Label size = estimate_label(found, event->size);
  switch (event->kind) {
  case EVENT_GAP:
    write_html(page, "<li>No readings between <time>@</time> and <time>@</time>.</li>\n",
               first.text, last.text);
    break;
  case EVENT_FLAT:
    write_html(page, "<li>Stayed at @ for @, from <time>@</time> to <time>@</time>.</li>\n",
               size.text, counted(event->row_count, "reading").text, first.text, last.text);
    break;
  case EVENT_SHIFT:
    write_html(page, "<li>The level @ by @ at <time>@</time>.</li>\n",
               event->size > 0 ? "rose" : "fell", estimate_label(found, fabs(event->size)).text,
               first.text);
    break;
  case EVENT_RECORD:
    write_html(page,
               "<li>An unusual jump or level from <time>@</time>, with a reading of @.</li>\n",
               first.text, size.text);
    break;
  }
}

static void write_one_series(Page *page, const ColumnEvidence *found) {
  const EventList *events = &found->events;
  write_html(page, "<div class=\"panel\"><h3>@</h3>\n<div class=\"beside\">", found->column->name);
  sqlite3_str_appendall(page->html, found->series_plot);
  write_html(page, "<ul>\n");
  int64_t earlier = max_int(events->count - MOST_EVENTS, 0);
  if (earlier > 0) {
    write_html(page, "<li class=\"aside\">@ came before these.</li>\n",
               counted(earlier, "event").text);
  }
  for (int64_t i = earlier; i < events->count; i++) write_event(page, found, &events->items[i]);
  write_html(page, "</ul></div></div>\n");
}

static bool series_is_quiet(const ColumnEvidence *found) {
  return !has_news_in_time(found) && count_errors(found) == 0;
}

void write_series(Page *page) {
  const Evidence *evidence = page->evidence;
  if (evidence->series_rows.count == 0) return;
  write_html(page, "<section id=\"series\"><h2>Over time</h2>\n<p>The band shows what was expected "
                   "of each reading. An arrowhead on the frame is a value off the scale.</p>\n");
  int quiet = 0;
  for (int place = 0; place < evidence->column_count; place++) {
    const ColumnEvidence *found = column_by_harm(page, place);
    quiet += series_is_quiet(found);
    if (!series_is_quiet(found)) write_one_series(page, found);
  }
  if (quiet > 0) {
    write_html(page, "<details><summary>@ series with nothing to report</summary>\n",
               count_label(quiet).text);
    for (int i = 0; i < evidence->column_count; i++) {
      if (series_is_quiet(&evidence->columns[i])) write_one_series(page, &evidence->columns[i]);
    }
    write_html(page, "</details>\n");
  }
  write_html(page, "</section>\n");
}
