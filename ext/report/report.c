// outlier_report(source [, columns]): one HTML page on a table, with nothing outside it.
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
  Scan scan;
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

// The outliers and the note come first, since a narrow window hides the last columns.
static void write_summary_table(Report *report, const ColumnSummary *summaries) {
  write_html(report, "<div class=\"scroll\"><table>\n<tr><th "
                     "class=\"text\">column</th><th>outliers</th><th class=\"text\">note</th>");
  const char *name = FIGURE_NAMES;
  for (int figure = 0; figure < FIGURE_OUTLIERS; figure++, name = strchr(name, ' ') + 1) {
    sqlite3_str_appendf(report->html, "<th>%.*s</th>", (int)strcspn(name, ","), name);
  }
  write_html(report, "</tr>\n");
  for (int i = 0; i < report->scan.column_count; i++) {
    ScanColumn *column = &report->scan.columns[i];
    write_html(
        report,
        "<tr><td class=\"text\"><a href=\"#c@\">@</a></td><td>@</td><td class=\"text\">@</td>",
        count_label(i).text, scan_column_name(&report->scan, column),
        label_of_number(summaries[i].figures[FIGURE_OUTLIERS]).text,
        summary_note(&summaries[i], column, report->setting.rule).text);
    for (int figure = 0; figure < FIGURE_OUTLIERS; figure++) {
      write_html(report, "<td>@</td>", label_of_number(summaries[i].figures[figure]).text);
    }
    write_html(report, "</tr>\n");
  }
  write_html(report, "</table></div>\n");
}

static void write_columns_left_out(Report *report) {
  const Source *source = &report->scan.source;
  bool any = false;
  for (int i = 0; i < source->count; i++) {
    if (scan_has_column(&report->scan, i)) continue;
    write_html(report, any ? ", @" : "<p>Not examined: @", source->columns[i].name);
    any = true;
  }
  if (any) write_html(report, ".</p>\n");
}

static const char *key_heading(const Scan *scan) {
  return scan->key == NO_COLUMN ? "position" : scan->source.columns[scan->key].name;
}

// The farthest beyond the box; so without outliers, the nearest to being one.
static void write_extreme_rows(Report *report, ScanColumn *column, const Fences *fences,
                               bool flags) {
  int64_t rows[EXTREME_ROWS + 1] = {0};
  double distances[EXTREME_ROWS + 1] = {0};
  for (int64_t row = 0; row < report->scan.rows && task_tick(report->task, 1); row++) {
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
             key_heading(&report->scan));
  for (int i = 0; i < EXTREME_ROWS && distances[i] > 0; i++) {
    double x = column->values[rows[i]];
    write_html(
        report, "<tr><td class=\"text\">@</td><td>@</td><td>@</td><td>@</td></tr>\n",
        cell_label(scan_key(&report->scan, rows[i])).text,
        cell_label(scan_stored_cell(column, rows[i])).text,
        label_of_number(fences->spread > 0 ? round(fences_score(fences, x) * 100) / 100 : NAN).text,
        flags && side_is_outlier(fences_side(fences, x)) ? "yes" : "no");
  }
  write_html(report, "</table>\n");
}

static void write_gaps(Report *report, ScanColumn *column, bool unreadable, int64_t count) {
  if (count == 0) return;
  write_html(report, "<h3>@ @</h3>\n<p>By @: ", count_label(count).text,
             unreadable ? "unreadable" : "missing or infinite", key_heading(&report->scan));
  for (int64_t row = 0, shown = 0; shown < min_int(count, EXAMPLE_ROWS); row++) {
    if (isfinite(column->values[row]) || is_unreadable(column->values[row]) != unreadable) continue;
    write_html(report, shown++ ? ", @" : "@", cell_label(scan_key(&report->scan, row)).text);
    if (unreadable) write_html(report, " (@)", cell_text(scan_stored_cell(column, row)).text);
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
static void write_repair(Report *report, const ScanColumn *column) {
  Task *task = report->task;
  const char *name = scan_column_name(&report->scan, column);
  sqlite3_str *quoted = sqlite3_str_new(NULL);
  append_name(quoted, name);
  char *list = task_finish_text(task, quoted);
  if (!list) return;
  char *source = printable_literal(task, report->source), *columns = printable_literal(task, list);
  Label number = count_label(column->index + 1);
  const char *plan = *list == '"' ? number.text : name;
  write_html(report, "<h3>To plan a repair</h3>\n");
  if (has_unreadable(column)) write_html(report, "<p>Correct the unreadable cells first.</p>\n");
  write_html(report,
             "<pre>CREATE TABLE plan_@ AS\nSELECT * FROM outlier_cells(@, @)\nWHERE how = 'clip'",
             plan, source, columns);
  if (report->scan.key == NO_COLUMN) write_html(report, " AND key_column = '...'");
  write_html(report,
             ";\n-- Read the plan, and then:\n-- SELECT outlier_apply(@, 'plan_@');</pre>\n",
             report->scan.source.is_view ? "'...'" : source, plan);
  sqlite3_free(list);
  sqlite3_free(source);
  sqlite3_free(columns);
}

static void write_column_section(Report *report, int number, const ColumnSummary *summary) {
  ScanColumn *column = &report->scan.columns[number];
  const double *figures = summary->figures;
  Fences fences = {figures[FIGURE_LOW], figures[FIGURE_HIGH], figures[FIGURE_Q1],
                   figures[FIGURE_Q3], figures[FIGURE_Q3] - figures[FIGURE_Q1]};
  bool flags = figures[FIGURE_OUTLIERS] > 0;
  write_html(report, "<section id=\"c@\">\n<h2>@</h2>\n<div class=\"columns\"><div>\n",
             count_label(number).text, scan_column_name(&report->scan, column));
  plot_boxes(report->task, report->html, &(BoxData){"", column->values, report->scan.rows}, 1, "",
             REPORT_OUTLIER_BUDGET);
  // Far outliers would squeeze all else into one bar, and the box plot shows them already.
  bool squeezed =
      flags && fences.spread > 0 && figures[FIGURE_MAX] - figures[FIGURE_MIN] > 20 * fences.spread;
  plot_histogram(report->task, report->html, column->values, report->scan.rows,
                 flags ? &fences : &NO_FENCES, squeezed);
  write_html(report, "</div><div class=\"facts\">\n");
  if (flags) {
    write_html(report, "<p><b>@ outside the fences</b>, @ and @.</p>\n",
               label_of_number(figures[FIGURE_OUTLIERS]).text, label_of_number(fences.low).text,
               label_of_number(fences.high).text);
  } else {
    bool spared = figures[FIGURE_MIN] < fences.low || figures[FIGURE_MAX] > fences.high;
    write_html(report, spared ? "<p>Nothing is flagged. Most values are the same, so the box plot "
                                "marks the others merely for differing.</p>\n"
                              : "<p>No outliers.</p>\n");
  }
  write_extreme_rows(report, column, &fences, flags);
  write_gaps(report, column, false, (int64_t)figures[FIGURE_MISSING]);
  write_gaps(report, column, true, (int64_t)figures[FIGURE_UNREADABLE]);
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
             "<p>Rows: @. An outlier lies more than 1.5 interquartile ranges below the first "
             "quartile or above the third; a score is that distance.</p>\n",
             report->source, count_label(report->scan.rows).text);
  write_summary_table(report, summaries);
  write_columns_left_out(report);
  for (int i = 0; i < report->scan.column_count && task_ok(report->task); i++) {
    write_column_section(report, i, &summaries[i]);
  }
  write_html(report, "</body></html>\n");
}

static void make_report(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Task task = function_task(function_of(context));
  Options options = {
      {[ARG_SOURCE] = arguments[0], [ARG_COLUMNS] = count > 1 ? arguments[1] : NULL}};
  Report report = {&task, .setting = option_rule_setting(&task, &options)};
  if (scan_run(&task, &report.scan, &options, SCAN_FOR_SUMMARY)) {
    ColumnSummary *summaries = summarize_columns(&task, &report.scan, &report.setting);
    report.source = read_text(&task, arguments[0]);
    report.html = sqlite3_str_new(task_db(&task));
    if (summaries && task_ok(&task)) write_page(&report, summaries);
    result_string(context, &task, report.html);
    sqlite3_free(summaries);
  }
  scan_end(&report.scan);
  result_end_task(context, &task);
}

void define_outlier_report(Registry *registry) {
  Callbacks callbacks = {.scalar = make_report, .direct_only = true};
  define_function(registry, (Definition){"outlier_report", 1, 2, .callbacks = callbacks});
}
