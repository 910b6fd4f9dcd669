// outlier_report(source [, columns]): one HTML page on a table, with nothing outside it.
#include "report/report.h"

#include "base/utf8.h"
#include "plot/plots.h"
#include "sql/cell_label.h"
#include "sql/result.h"
#include "tables/column_summary.h"
#include "text/names.h"

#include <stdarg.h>

enum { EXTREME_ROWS = 5, EXAMPLE_ROWS = 8, REPORT_OUTLIER_BUDGET = 300 };

static const char REPORT_STYLE[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:78em;margin:2em auto;padding:0 1em}"
    "h1,h2,p{overflow-wrap:anywhere}h3{font-size:1em;margin:1em 0 .3em}"
    "section{border-top:1px solid #8886;margin-top:2em}"
    "table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}"
    "th,td{padding:.25em .6em;border-bottom:1px solid #8884;text-align:right;white-space:nowrap}"
    ".text{text-align:left;white-space:normal;max-width:18em;overflow-wrap:break-word}"
    ".scroll{overflow-x:auto}"
    ".columns{display:flex;flex-wrap:wrap;gap:0 2em}.facts{flex:1 1 20em;min-width:0}"
    "svg{display:block;max-width:100%;height:auto}"
    "pre{background:#8882;padding:.7em;font-size:13px;white-space:pre-wrap;overflow-wrap:anywhere}";

typedef struct {
  Task *task;
  sqlite3_str *html;
  Dataset data;
  const char *source; // as the user gave it
  RuleSetting setting;
} Report;

// The format is markup, in which each @ stands for the next argument: any text, escaped.
static void write_html(Report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (const char *hole; (hole = strchr(format, '@')); format = hole + 1) {
    const char *text = va_arg(arguments, const char *);
    sqlite3_str_append(report->html, format, (int)(hole - format));
    if (text) append_markup_text(report->html, text, (int64_t)strlen(text));
  }
  sqlite3_str_appendall(report->html, format);
  va_end(arguments);
}

static Label count_label(int64_t count) { return cell_label(integer_cell(count)); }

static const ColumnSet *report_columns(const Report *report) { return &report->data.roles[0]; }

static void write_summary_row(Report *report, int number, const ColumnSummary *summary) {
  const Column *column = report_columns(report)->columns[number];
  char *note = summary_note(report->task, summary, column, dataset_group(&report->data, 0),
                            report->setting.rule);
  write_html(report,
             "<tr><td class=\"text\"><a href=\"#c@\">@</a></td><td>@</td><td class=\"text\">@</td>",
             count_label(number).text, column->name, count_label(summary->outliers).text, note);
  sqlite3_free(note);
  write_html(report, "<td>@</td><td>@</td><td>@</td>", count_label(summary->n).text,
             count_label(summary->missing).text, count_label(summary->unreadable).text);
  const double figures[] = {summary->min, summary->q1,         summary->median,
                            summary->q3,  summary->max,        summary->mean,
                            summary->sd,  summary->fences.low, summary->fences.high};
  for (int i = 0; i < COUNT_OF(figures); i++)
    write_html(report, "<td>@</td>", label_of_number(figures[i]).text);
  write_html(report, "</tr>\n");
}

// The outliers and the note come first, since a narrow window hides the last columns.
static void write_summary_table(Report *report, const ColumnSummary *summaries) {
  static const char *const headings[] = {"n",  "missing", "unreadable", "min", "q1",  "median",
                                         "q3", "max",     "mean",       "sd",  "low", "high"};
  write_html(report, "<div class=\"scroll\"><table>\n<tr><th "
                     "class=\"text\">column</th><th>outliers</th><th class=\"text\">note</th>");
  for (int i = 0; i < COUNT_OF(headings); i++) write_html(report, "<th>@</th>", headings[i]);
  write_html(report, "</tr>\n");
  for (int i = 0; i < report_columns(report)->count; i++)
    write_summary_row(report, i, &summaries[i]);
  write_html(report, "</table></div>\n");
}

static void write_columns_left_out(Report *report) {
  const Dataset *data = &report->data;
  bool any = false;
  for (int i = 0; !report_columns(report)->is_named && i < data->source.count; i++) {
    if (!data->left_out[i]) continue;
    write_html(report, any ? ", @ (@)" : "<p>Not examined: @ (@)", data->source.columns[i].name,
               data->left_out[i]);
    any = true;
  }
  if (any) write_html(report, ".</p>\n");
}

static const char *key_heading(const Dataset *data) {
  if (data->key.count == 0) return "position";
  return data->key.count == 1 ? data->source.columns[data->key.columns[0]].name : "key";
}

// The farthest beyond the box; so without outliers, the nearest to being one.
static void write_extreme_rows(Report *report, const Column *column, const Fences *fences,
                               bool flags) {
  int64_t rows[EXTREME_ROWS + 1] = {0};
  double distances[EXTREME_ROWS + 1] = {0};
  for (int64_t row = 0; row < report->data.rows && task_tick(report->task, 1); row++) {
    double x = column->values[row] / 2;
    double distance = max_real(fences->anchor_low / 2 - x, x - fences->anchor_high / 2);
    int place = EXTREME_ROWS;
    for (; place > 0 && distance > distances[place - 1]; place--) {
      rows[place] = rows[place - 1];
      distances[place] = distances[place - 1];
    }
    rows[place] = row;
    distances[place] = distance;
  }
  if (distances[0] == 0) return;
  write_html(report,
             "<h3>Most extreme rows</h3>\n<table><tr><th "
             "class=\"text\">@</th><th>value</th><th>score</th><th>outlier</th></tr>\n",
             key_heading(&report->data));
  for (int i = 0; i < EXTREME_ROWS && distances[i] > 0; i++) {
    double x = column->values[rows[i]];
    write_html(
        report, "<tr><td class=\"text\">@</td><td>@</td><td>@</td><td>@</td></tr>\n",
        dataset_row_name(&report->data, rows[i]).text,
        cell_label(column_cell(column, rows[i])).text,
        label_of_number(fences->spread > 0 ? round(fences_score(fences, x) * 100) / 100 : NAN).text,
        flags && side_is_outlier(fences_side(fences, x)) ? "yes" : "no");
  }
  write_html(report, "</table>\n");
}

static void write_gaps(Report *report, const Column *column, bool unreadable, int64_t count) {
  if (count == 0) return;
  write_html(report, "<h3>@ @</h3>\n<p>By @: ", count_label(count).text,
             unreadable ? "unreadable" : "missing or infinite", key_heading(&report->data));
  for (int64_t row = 0, shown = 0; shown < min_int(count, EXAMPLE_ROWS); row++) {
    if (isfinite(column->values[row]) || is_unreadable(column->values[row]) != unreadable) continue;
    write_html(report, shown++ ? ", @" : "@", dataset_row_name(&report->data, row).text);
    if (unreadable) write_html(report, " (@)", cell_text(column_cell(column, row)).text);
  }
  if (count > EXAMPLE_ROWS) {
    write_html(report, " and @ more", count_label(count - EXAMPLE_ROWS).text);
  }
  write_html(report, ".</p>\n");
}

// An SQL expression for some text that survives being shown on a page and pasted into a terminal.
static char *printable_literal(Task *task, const char *text) {
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendall(sql, "'");
  for (const char *end = strchr(text, 0); text < end;) {
    const char *start = text;
    int32_t character = utf8_next(&text, end);
    if (character == UTF8_INVALID) {
      sqlite3_str_appendf(sql, "' || x'%02X' || '", (unsigned char)*start);
    } else if (!utf8_is_printable(character)) {
      sqlite3_str_appendf(sql, "' || char(%d) || '", character);
    } else {
      sqlite3_str_appendf(sql, "%.*s%s", (int)(text - start), start, character == '\'' ? "'" : "");
    }
  }
  sqlite3_str_appendall(sql, "'");
  return task_finish_text(task, sql);
}

// Only the plan is live SQL, so that pasting the lot changes no data.
static void write_repair(Report *report, const Column *column) {
  Task *task = report->task;
  const char *name = column->name;
  sqlite3_str *quoted = sqlite3_str_new(NULL);
  append_name(quoted, name);
  char *list = task_finish_text(task, quoted);
  if (!list) return;
  char *source = printable_literal(task, report->source), *columns = printable_literal(task, list);
  Label number = count_label(column->index + 1);
  const char *plan = *list == '"' ? number.text : name;
  write_html(report, "<h3>To plan a repair</h3>\n");
  if (column->tally.unreadable > 0)
    write_html(report, "<p>Correct the unreadable cells first.</p>\n");
  write_html(report, "<pre>CREATE TABLE plan_@ AS\nSELECT * FROM outlier_cells(@, @)", plan, source,
             columns);
  if (report->data.key.count == 0) write_html(report, "\nWHERE key_column = '...'");
  write_html(report,
             ";\n-- Read the plan, and then:\n-- SELECT outlier_apply(@, 'plan_@');</pre>\n",
             report->data.source.is_view ? "'...'" : source, plan);
  sqlite3_free(list);
  sqlite3_free(source);
  sqlite3_free(columns);
}

static void write_column_section(Report *report, int number, const ColumnSummary *summary) {
  const Column *column = report_columns(report)->columns[number];
  Fences fences = summary->fences;
  bool flags = summary->outliers > 0;
  write_html(report, "<section id=\"c@\">\n<h2>@</h2>\n<div class=\"columns\"><div>\n",
             count_label(number).text, column->name);
  plot_boxes(report->task, report->html, &(BoxData){"", column->values, report->data.rows}, 1,
             &(PlotOptions){0}, REPORT_OUTLIER_BUDGET);
  // Far outliers would squeeze all else into one bar, and the box plot shows them already.
  bool squeezed =
      flags && fences.spread > 0 && summary->max - summary->min > 20 * (summary->q3 - summary->q1);
  HistogramData bars = {column->values, report->data.rows, flags ? fences : NO_FENCES, squeezed,
                        150};
  PlotOptions options = {0};
  if (squeezed) options.title = (Label){"Without the outliers"};
  plot_histogram(report->task, report->html, &bars, &options);
  write_html(report, "</div><div class=\"facts\">\n");
  if (flags) {
    write_html(report, "<p><b>@ outside the fences</b>, @ and @.</p>\n",
               count_label(summary->outliers).text, label_of_number(fences.low).text,
               label_of_number(fences.high).text);
  } else {
    write_html(report, summary->box_outliers > 0 ? "<p>Nothing is flagged: the points that the box "
                                                   "plot marks are plausible for this column.</p>\n"
                                                 : "<p>No outliers.</p>\n");
  }
  write_extreme_rows(report, column, &fences, flags);
  write_gaps(report, column, false, summary->missing);
  write_gaps(report, column, true, summary->unreadable);
  if (flags) write_repair(report, column);
  write_html(report, "</div></div></section>\n");
}

static void write_page(Report *report, const ColumnSummary *summaries) {
  write_html(report,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
             "<title>Outliers in @</title>\n",
             report->source);
  sqlite3_str_appendf(report->html, "<style>%s</style></head>\n", REPORT_STYLE);
  write_html(report,
             "<body><h1>Outliers in @</h1>\n"
             "<p>Rows: @. An outlier is a value that cannot plausibly belong to its column; a long "
             "tail is left alone.</p>\n",
             report->source, count_label(report->data.rows).text);
  write_summary_table(report, summaries);
  write_columns_left_out(report);
  for (int i = 0; i < report_columns(report)->count && task_ok(report->task); i++) {
    write_column_section(report, i, &summaries[i]);
  }
  write_html(report, "</body></html>\n");
}

static void make_report(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Task task = function_task(function_of(context));
  static const Option options[] = {SOURCE_ARGUMENT, {.name = "arg_columns"}};
  Arguments given = {options, COUNT_OF(options), {arguments[0], count > 1 ? arguments[1] : NULL}};
  Report report = {&task, .setting = rule_setting_of(&task, &given)};
  DatasetRequest request = summary_request(&given);
  if (dataset_read(&task, &request, &report.data)) {
    ColumnSummary *summaries = summarize_columns(&task, &report.data, &report.setting);
    report.source = read_text(&task, arguments[0]);
    report.html = sqlite3_str_new(task_db(&task));
    if (summaries && task_ok(&task)) write_page(&report, summaries);
    result_string(context, &task, report.html);
    sqlite3_free(summaries);
  }
  dataset_end(&report.data);
  result_end_task(context, &task);
}

void define_outlier_report(Registry *registry) {
  Callbacks callbacks = {.scalar = make_report, .direct_only = true};
  define_function(registry, (Definition){"outlier_report", 1, 2, .callbacks = callbacks});
}
