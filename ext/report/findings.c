// The top of the page: a verdict, and then a few sentences on each thing found, the worst first.
#include "report/page.h"

enum { MOST_COLUMNS_NAMED = 8 };
static const double NOTABLE_HARM = 0.01;

static void write_verdict(Page *page) {
  const Evidence *evidence = page->evidence;
  int64_t errors = 0, spikes = 0;
  int harmed = 0;
  for (int i = 0; i < evidence->column_count; i++) {
    errors += count_errors(&evidence->columns[i]);
    spikes += evidence->columns[i].suspects[DOUBT_IN_TIME].count;
    harmed += count_errors(&evidence->columns[i]) > 0;
  }
  Label rows = counted(evidence->data.rows, "row");
  Label columns = counted(evidence->column_count, "column");
  write_html(page, "<p class=\"verdict\">");
  if (spikes > 0) {
    write_html(page, "@ @ out of line for the time. ", counted(spikes, "reading").text,
               spikes == 1 ? "is" : "are");
  }
  if (evidence->data.rows == 0) {
    write_html(page, "There are no rows to check.");
  } else if (evidence->column_count == 0) {
    write_html(page, "There are @, but no measurements to check.", rows.text);
  } else if (errors == 0) {
    write_html(page, "No @ errors in @ and @ of numbers.", spikes > 0 ? "other" : "clear",
               rows.text, columns.text);
  } else {
    write_html(page, "@ @ wrong, in @. The table has @ and @ of numbers.",
               counted(errors, spikes > 0 ? "other cell" : "cell").text,
               errors == 1 ? "looks" : "look", counted(harmed, "column").text, rows.text,
               columns.text);
  }
  write_html(page, "</p>\n");
}

// Says how many suspects there are and shows the worst, as in "3 values far from the rest, such as
// 90 in row 7".
static void write_count_and_example(Page *page, const ColumnEvidence *found, Doubt doubt,
                                    const char *noun, const char *fault) {
  const Suspects *list = &found->suspects[doubt];
  int32_t row = list->worst[0].row;
  write_html(page, " has @ @@ <b>@</b> in @", counted(list->count, noun).text, fault,
             list->count == 1 ? ":" : ", such as", stored_label(found->column, row).text,
             row_label(page, row).text);
}

static void write_errors_of_column(Page *page, const ColumnEvidence *found) {
  static const struct {
    const char *noun, *fault;
  } words[] = {[DOUBT_OUTLIER] = {"value", "far from the rest"},
               [DOUBT_SENTINEL] = {"cell", "with a code for a missing value"},
               [DOUBT_UNREADABLE] = {"cell", "that cannot be read as a number"}};
  write_html(page, "<li class=\"error\"><b>@</b>", found->column->name);
  const char *subject = "";
  for (Doubt doubt = 0; doubt < DOUBT_IN_TIME; doubt++) {
    if (found->suspects[doubt].count == 0) continue;
    write_html(page, "@", subject);
    write_count_and_example(page, found, doubt, words[doubt].noun, words[doubt].fault);
    if (doubt == DOUBT_OUTLIER) {
      write_html(page, ", where @ is typical", estimate_label(found, found->summary.median).text);
    }
    write_html(page, ".");
    subject = " It";
  }
  if (harm_to_column(found) >= NOTABLE_HARM && isfinite(found->clean_mean)) {
    write_html(page, " That makes its average @ instead of @.",
               estimate_label(found, found->summary.mean).text,
               estimate_label(found, found->clean_mean).text);
  }
  write_html(page, "</li>\n");
}

static void write_event_counts(Page *page, const EventList *events) {
  static const char *const nouns[] = {[EVENT_GAP] = "outage",
                                      [EVENT_FLAT] = "flat spell",
                                      [EVENT_SHIFT] = "level shift",
                                      [EVENT_RECORD] = "unusual move"};
  int64_t counts[COUNT_OF(nouns)] = {0};
  int kinds = 0;
  for (int64_t i = 0; i < events->count; i++) kinds += counts[events->items[i].kind]++ == 0;
  for (int kind = 0; kind < COUNT_OF(nouns); kind++) {
    if (counts[kind] == 0) continue;
    kinds--;
    const char *joint = kinds == 1 ? " and" : ",";
    write_html(page, " @@", counted(counts[kind], nouns[kind]).text, kinds == 0 ? "." : joint);
  }
}

static void write_news_in_time(Page *page, const ColumnEvidence *found) {
  const Suspects *spikes = &found->suspects[DOUBT_IN_TIME];
  write_html(page, "<li><b>@</b>", found->column->name);
  if (spikes->count > 0) {
    write_count_and_example(page, found, DOUBT_IN_TIME, "reading", "out of line for the time");
    write_html(page, ", where about @ was expected.",
               estimate_label(found, spikes->worst[0].expected).text);
  }
  if (found->events.count > 0) {
    write_html(page, "@ shows", spikes->count > 0 ? " It" : "");
    write_event_counts(page, &found->events);
  }
  write_html(page, "</li>\n");
}

static bool has_errors(const ColumnEvidence *found) { return count_errors(found) > 0; }

static void write_columns_with(Page *page, bool (*has_news)(const ColumnEvidence *),
                               void (*write)(Page *, const ColumnEvidence *), const char *news) {
  int count = 0;
  for (int place = 0; place < page->evidence->column_count; place++) {
    const ColumnEvidence *found = column_by_harm(page, place);
    if (has_news(found) && count++ < MOST_COLUMNS_NAMED) write(page, found);
  }
  if (count <= MOST_COLUMNS_NAMED) return;
  write_html(page, "<li>There are @ in @, shown below.</li>\n", news,
             counted(count - MOST_COLUMNS_NAMED, "more column").text);
}

static void write_finding_on_gaps(Page *page) {
  const Evidence *evidence = page->evidence;
  const ColumnEvidence *emptiest = NULL;
  int64_t missing = 0;
  for (int i = 0; i < evidence->column_count; i++) {
    const ColumnEvidence *found = &evidence->columns[i];
    missing += found->column->tally.missing;
    if (!emptiest || found->column->tally.missing > emptiest->column->tally.missing) {
      emptiest = found;
    }
  }
  if (missing == 0) return;
  write_html(page, "<li><a href=\"#gaps\">@</a> @ missing", counted(missing, "value").text,
             missing == 1 ? "is" : "are");
  int64_t most = emptiest->column->tally.missing;
  if (most < missing) write_html(page, ", @ of them", count_label(most).text);
  write_html(page, " in <b>@</b>.</li>\n", emptiest->column->name);
}

// A sound table has some of these too, so they come last and say so.
static void write_finding_on_surprises(Page *page) {
  const Evidence *evidence = page->evidence;
  int64_t cells = 0, rows = evidence->rare_rows.count;
  for (int i = 0; i < evidence->column_count; i++) {
    cells += evidence->columns[i].suspects[DOUBT_IN_ROW].count;
  }
  if (cells == 0 && rows == 0) return;
  write_html(page, "<li>");
  if (cells > 0) {
    write_html(page, "<a href=\"#surprises\">@</a> @ surprising, given the rest of the row. ",
               counted(cells, "value").text, cells == 1 ? "is" : "are");
  }
  if (rows > 0) {
    write_html(page, "<a href=\"#rare\">@</a> @ unlike the others. ", counted(rows, "row").text,
               rows == 1 ? "is" : "are");
  }
  write_html(page, "Sound data has some of these too.</li>\n");
}

static void write_scope(Page *page) {
  const Evidence *evidence = page->evidence;
  if (evidence->column_count == 0) return;
  if (evidence->setting.rule != auto_rule()) {
    write_html(page, "<p class=\"aside\">Columns were judged by the rule @, with k = @.</p>\n",
               evidence->setting.rule->name, label_of_number(evidence->setting.k).text);
  }
  if (evidence->sampled_rows && evidence->data.roles[ROLE_PREDICTORS].count > 1) {
    write_html(
        page,
        "<p class=\"aside\">Every row was checked for errors and gaps. Surprising values and "
        "rare rows were sought in a sample of @.</p>\n",
        counted(evidence->model_rows.count, "row").text);
  }
  if (evidence->series_rows.begin > 0) {
    write_html(page, "<p class=\"aside\">The series cover the latest @.</p>\n",
               counted(evidence->series_rows.count, "row").text);
  }
}

void write_findings(Page *page) {
  write_html(page, "<section id=\"findings\">\n");
  write_verdict(page);
  write_html(page, "<ul>\n");
  write_columns_with(page, has_errors, write_errors_of_column, "errors");
  write_columns_with(page, has_news_in_time, write_news_in_time, "events");
  write_finding_on_gaps(page);
  write_finding_on_surprises(page);
  write_html(page, "</ul>\n");
  write_scope(page);
  write_html(page, "</section>\n");
}
