// outlier_report(source [, columns [, options]]): one HTML page on a table, with nothing outside
// it.
#include "report/report.h"

#include "report/page.h"
#include "sql/result.h"

static const char REPORT_STYLE[] =
    ":root{color-scheme:light dark}"
    "body{font:15px/1.45 system-ui,sans-serif;max-width:66em;margin:1.5em auto;padding:0 1em;"
    "overflow-wrap:anywhere}"
    "h1{font-size:1.6em;margin:0}h2{font-size:1.25em;margin:1.6em 0 .5em;"
    "border-bottom:1px solid #8886}h3{font-size:1em;margin:1.2em 0 .4em}h2,h3{break-after:avoid}"
    ".verdict{font-size:1.2em;margin:.4em 0}.aside,dt,.row{color:#777}"
    "ul{padding-left:1.2em}li{margin:.35em 0}li.error::marker{color:#d55e00}"
    ".card{border-left:4px solid #8888;padding:.1em .8em;margin:.8em 0;break-inside:avoid}"
    ".card.error{border-color:#d55e00}.card p{margin:0}.card .aside{font-size:13px}"
    "mark{background:#d55e0030;color:inherit;padding:0 .2em}"
    "dl{display:flex;flex-wrap:wrap;gap:0 1.2em;margin:.2em 0;font-size:13px}"
    "dt,dd{display:inline}dd{margin-left:.4em}"
    ".panel{break-inside:avoid}.beside{display:flex;flex-wrap:wrap;gap:0 1.5em;align-items:start}"
    ".beside>:last-child{flex:1 1 14em;margin:0}.beside dl{display:block;max-width:18em}"
    ".beside dd{float:right}svg{display:block;max-width:100%;height:auto}"
    "table{border-collapse:collapse;font-size:14px}th,.words{text-align:left}"
    "td{text-align:right;overflow-wrap:break-word}th,td{padding:.2em 1em .2em 0;vertical-align:top}"
    "time{display:inline-block}details{margin:1em 0}summary{cursor:pointer}"
    "pre{background:#8882;padding:.7em;font-size:13px;white-space:pre-wrap}";

static void write_page(Page *page, const char *source) {
  write_html(page,
             "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/>\n"
             "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n"
             "<title>Outliers in @</title>\n",
             source);
  sqlite3_str_appendf(page->html, "<style>%s</style></head>\n", REPORT_STYLE);
  write_html(page, "<body><h1>Outliers in @</h1>\n", source);
  write_findings(page);
  write_cells_to_check(page);
  write_rare_rows(page);
  write_gaps(page);
  write_series(page);
  write_columns(page);
  write_repair_sql(page);
  write_html(page, "</body></html>\n");
}

static void make_report(sqlite3_context *context, int count, sqlite3_value **arguments) {
  static const Option options[] = {
      SOURCE_ARGUMENT, {.name = "arg_columns"}, {"rule", .choice = rule_choice},
      {.name = "k"},   {.name = "order_by"},    {.name = "key_column"},
      READING_OPTIONS};
  Task task = function_task(function_of(context));
  Arguments given = {options, COUNT_OF(options), {0}};
  arguments_keep(&task, &given, 0, arguments[0]);
  if (count > 1) arguments_keep(&task, &given, 1, arguments[1]);
  arguments_from_json(&task, &given, count > 2 ? arguments[2] : NULL);
  const Rule *rule = chosen_rule(argument_choice(&task, &given, "rule"));
  Evidence evidence = {.task = &task,
                       .arguments = &given,
                       .setting =
                           read_rule_setting(&task, rule, argument(&given, "k"), NULL, NULL)};
  if (task_ok(&task) && gather_evidence(&evidence)) {
    Page page = {&task, sqlite3_str_new(task_db(&task)), &evidence};
    write_page(&page, read_text(&task, arguments[0]));
    result_string(context, &task, page.html);
  }
  evidence_end(&evidence);
  arguments_free(&given);
  result_end_task(context, &task);
}

void define_outlier_report(Registry *registry) {
  Callbacks callbacks = {.scalar = make_report, .direct_only = true};
  define_function(registry, (Definition){"outlier_report", 1, 3, .callbacks = callbacks});
}
