// outlier_report(source [, columns [, options]]): one HTML page on a table, with nothing outside
// it.
#include "report/report.h"

#include "report/page.h"
#include "sql/result.h"
#include "tables/judging.h"

static const char REPORT_STYLE[] =
    ":root{color-scheme:light dark;print-color-adjust:exact}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:66em;margin:1.5em auto;padding:0 1em;"
    "overflow-wrap:anywhere}"
    "h1{font-size:1.6em;margin:0}h2{font-size:1.25em;margin:1.6em 0 .5em;"
    "border-bottom:1px solid #8886}h3{font-size:1em;margin:1.2em 0 .4em}h2,h3{break-after:avoid}"
    "a{color:inherit}.verdict{font-size:1.2em;margin:.4em 0}.aside,dt,.row{color:#777}"
    "ul{padding-left:1.2em}li{margin:.35em 0}"
    ".card{border-left:4px solid #8888;padding:.1em .8em;margin:.9em 0;break-inside:avoid}"
    "#repairs .card{border-color:#009e73}#doubts .card{border-color:#d55e00}"
    ".card p{margin:0}.card .aside{font-size:13px}.card .finding+.finding{margin-top:.3em}"
    "mark,ins{color:inherit;padding:0 .2em;white-space:pre-wrap;text-decoration:none}"
    "mark{background:#d55e0030}ins{background:#009e7330}"
    "dl{display:flex;flex-wrap:wrap;gap:0 1.2em;margin:.2em 0;font-size:13px}"
    "dt,dd{display:inline}dd{margin-left:.4em}"
    ".panel,tr{break-inside:avoid}.beside{display:flex;flex-wrap:wrap;gap:0 1.5em;"
    "align-items:start}.beside>ul{flex:1 1 14em;margin:0}"
    "svg{display:block;max-width:100%;height:auto}"
    "table{border-collapse:collapse;font-size:14px}thead{color:#777;overflow-wrap:normal}"
    "th,.words{text-align:left}td{text-align:right;overflow-wrap:normal}"
    "tr{border-bottom:1px solid #8883}th,td{padding:.2em .8em .2em 0;vertical-align:top}"
    "time,.row{display:inline-block}details{margin:1em 0}summary{cursor:pointer}"
    "pre{background:#8882;padding:.7em;font-size:13px;white-space:pre-wrap;break-inside:avoid}"
    "@media print{body{font-size:13px}svg{max-width:62%}}";

static void write_verdict(Page *page) {
  int64_t repairs = page->findings.repairs, doubts = page->findings.doubts;
  write_html(page, "<p class=\"verdict\">");
  if (repairs > 0) {
    const char *changed = repairs == 1 ? "is changed" : "are changed";
    write_html(page, "<a href=\"#repairs\">@</a> @. ", counted(repairs, "cell").text,
               page->has_plan ? changed : "can be repaired");
  } else if (page->has_plan) {
    write_html(page, "No cell is changed. ");
  }
  if (doubts > 0) {
    write_html(page, "<a href=\"#doubts\">@</a> @ a decision. ", counted(doubts, "finding").text,
               doubts == 1 ? "needs" : "need");
  }
  if (!has_findings(page->findings)) write_html(page, "Nothing was found to be wrong. ");
  write_html(page, "The table has <a href=\"#checked\">@ and @</a>.</p>\n",
             counted(page->data.rows, "row").text, counted(page->data.source.count, "column").text);
}

static void write_page(Page *page, const char *source) {
  write_html(page,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
             "<title>Findings in @</title>\n",
             source);
  sqlite3_str_appendf(page->html, "<style>%s</style></head>\n", REPORT_STYLE);
  write_html(page, "<body><h1>Findings in @</h1>\n", source);
  static void (*const sections[])(Page *) = {
      write_verdict,          write_repairs_and_doubts, write_rare_rows, write_series,
      write_what_was_checked, write_histograms,         write_queries};
  for (int i = 0; i < COUNT_OF(sections) && task_ok(page->task); i++) {
    ArenaMark mark = arena_mark(page->task);
    sections[i](page);
    arena_release(page->task, mark);
  }
  write_html(page, "</body></html>\n");
}

static void make_report(sqlite3_context *context, int count, sqlite3_value **arguments) {
  static const Option options[] = {
      SOURCE_ARGUMENT,
      {.name = "arg_columns"},
      {.name = "plan"},
      {"rare_rows", .number = {NULL, 0, 1000, "a whole number from 0 to 1,000", .whole = true}},
      {"rule", .choice = rule_choice},
      {.name = "k"},
      CHECK_OPTIONS};
  Task task = function_task(function_of(context));
  Arguments given = {options, COUNT_OF(options), {0}};
  arguments_keep(&task, &given, 0, arguments[0]);
  if (count > 1) arguments_keep(&task, &given, 1, arguments[1]);
  arguments_from_json(&task, &given, count > 2 ? arguments[2] : NULL);
  Page page = {.task = &task, .arguments = &given};
  if (task_ok(&task) && gather_findings(&page)) {
    page.html = sqlite3_str_new(task_db(&task));
    write_page(&page, page.data.source.name);
    result_string(context, &task, page.html);
  }
  page_end(&page);
  arguments_free(&given);
  result_end_task(context, &task);
}

void define_outlier_report(Registry *registry) {
  Callbacks callbacks = {.scalar = make_report, .direct_only = true};
  define_function(registry, (Definition){"outlier_report", 1, 3, .callbacks = callbacks});
}
