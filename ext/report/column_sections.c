// The gaps, and each column's figures and picture. Columns without errors are folded away.
#include "plot/plots.h"
#include "report/page.h"

enum { EXAMPLE_GAPS = 3, SMALL_HISTOGRAM_HEIGHT = 130 };

static void write_gaps_of_column(Page *page, const Column *column) {
  int64_t rows = page->evidence->data.rows, missing = column->tally.missing;
  char share[16];
  double percent = 100.0 * (double)missing / (double)rows;
  sqlite3_snprintf(sizeof share, share, percent < 0.1 ? "< 0.1%%" : "%.1f%%", percent);
  write_html(page, "<tr><th>@</th><td>@</td><td>@</td><td class=\"words\">", column->name,
             count_label(missing).text, share);
  int shown = 0;
  for (int32_t row = 0; row < rows && shown < EXAMPLE_GAPS && task_tick(page->task, 1); row++) {
    if (!is_missing(column->values[row])) continue;
    write_html(page, shown++ ? ", @" : "@", row_label(page, row).text);
  }
  write_html(page, "@</td></tr>\n", missing > shown ? ", \xE2\x80\xA6" : "");
}

void write_gaps(Page *page) {
  bool any = false;
  for (int i = 0; i < page->evidence->column_count; i++) {
    const Column *column = page->evidence->columns[i].column;
    if (column->tally.missing == 0) continue;
    if (!any) {
      write_html(page, "<section id=\"gaps\"><h2>Gaps</h2>\n<table><tr><th>column</th><td>missing"
                       "</td><td>share</td><td class=\"words\">where</td></tr>\n");
    }
    any = true;
    write_gaps_of_column(page, column);
  }
  if (any) write_html(page, "</table></section>\n");
}

static void write_figures(Page *page, const ColumnEvidence *found) {
  const ColumnSummary *summary = &found->summary;
  const struct {
    const char *name;
    double value;
  } figures[] = {{"least", summary->min},
                 {"lower quartile", summary->q1},
                 {"median", summary->median},
                 {"upper quartile", summary->q3},
                 {"greatest", summary->max},
                 {"mean", summary->mean},
                 {"standard deviation", summary->sd},
                 {"flagged below", summary->fences.low},
                 {"flagged above", summary->fences.high}};
  write_html(page, "<div><dl><div><dt>values</dt><dd>@</dd></div>", count_label(summary->n).text);
  for (int i = 0; i < COUNT_OF(figures); i++) {
    if (isnan(figures[i].value)) continue;
    write_html(page, "<div><dt>@</dt><dd>@</dd></div>", figures[i].name,
               label_of_number(figures[i].value).text);
  }
  const Evidence *evidence = page->evidence;
  char *note = summary_note(page->task, summary, found->column, dataset_group(&evidence->data, 0),
                            evidence->setting.rule);
  write_html(page, note && *note ? "</dl><p class=\"note\">Note: @.</p></div>" : "</dl></div>",
             note);
  sqlite3_free(note);
}

// Far outliers would squeeze all else into one bar, so they are left out.
static void write_histogram(Page *page, const ColumnEvidence *found) {
  const double widest_range = 20; // in interquartile ranges
  const ColumnSummary *summary = &found->summary;
  const Column *column = found->column;
  int64_t rows = page->evidence->data.rows;
  bool flags = summary->outliers > 0;
  bool is_squeezed =
      flags && summary->max - summary->min > widest_range * (summary->q3 - summary->q1);
  PlotOptions options = {0};
  if (is_squeezed) options.title = (Label){"Without the outliers"};
  options.x_label = label_of(column->name, (int64_t)strlen(column->name));
  options.y_label = (Label){"rows"};
  HistogramData bars = {column->values, rows, flags ? summary->fences : NO_FENCES, is_squeezed,
                        SMALL_HISTOGRAM_HEIGHT};
  plot_histogram(page->task, page->html, &bars, &options);
}

static void write_one_column(Page *page, const ColumnEvidence *found) {
  write_html(page, "<div class=\"panel\"><h3>@</h3>\n<div class=\"beside\">", found->column->name);
  write_histogram(page, found);
  write_figures(page, found);
  write_html(page, "</div></div>\n");
}

static void write_columns_left_out(Page *page) {
  const Dataset *data = &page->evidence->data;
  const ColumnSet *listed = &data->roles[ROLE_LISTED];
  bool any = false;
  for (int i = 0; i < data->source.count; i++) {
    bool is_listed = false;
    for (int j = 0; j < listed->count; j++) is_listed |= listed->columns[j]->index == i;
    if (is_listed) continue;
    if (!any) write_html(page, "<h3>Left out</h3>\n<table id=\"left-out\">\n");
    any = true;
    write_html(page, "<tr><th>@</th><td class=\"words\">@</td></tr>\n",
               data->source.columns[i].name,
               listed->is_named ? "not asked for" : data->left_out[i]);
  }
  if (any) write_html(page, "</table>\n");
}

void write_columns(Page *page) {
  int count = page->evidence->column_count, place = 0;
  write_html(page, "<section id=\"columns\"><h2>Columns</h2>\n");
  for (; place < count && count_errors(column_by_harm(page, place)) > 0; place++) {
    write_one_column(page, column_by_harm(page, place));
  }
  if (place < count) {
    write_html(page, "<details><summary>@ with no errors</summary>\n",
               counted(count - place, "column").text);
    for (; place < count; place++) write_one_column(page, column_by_harm(page, place));
    write_html(page, "</details>\n");
  }
  write_columns_left_out(page);
  write_html(page, "</section>\n");
}
