// The SQL that lists what the page shows. It only reads, so that pasting the lot changes nothing.
#include "base/utf8.h"
#include "report/page.h"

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

static void write_literal(Page *page, const char *text) {
  char *literal = text ? printable_literal(page->task, text) : NULL;
  write_html(page, "@", literal);
  sqlite3_free(literal);
}

static void write_given(Page *page, const char *name, const char *fallback) {
  sqlite3_value *value = argument(page->evidence->arguments, name);
  write_literal(page, value ? read_text(page->task, value) : fallback);
}

typedef struct {
  const char *purpose, *function;
  bool takes_time;
  const char *last_arguments; // SQL, each after a comma
  const char *condition;      // SQL, or NULL
} Query;

static void write_query(Page *page, Query query) {
  static const char *const passed_on[] = {"key_column", "missing_values", "decimal_mark",
                                          "date_order", "exclude_columns"};
  write_html(page, "-- @\nSELECT * FROM @(", query.purpose, query.function);
  write_given(page, "arg_source", NULL);
  if (query.takes_time) {
    write_html(page, ", ");
    write_given(page, "order_by", NULL);
  }
  write_html(page, ", ");
  write_given(page, "arg_columns", "*");
  write_html(page, "@)", query.last_arguments);
  if (query.condition) write_html(page, " WHERE @", query.condition);
  bool has_where = query.condition != NULL;
  for (int i = 0; i < COUNT_OF(passed_on); i++) {
    if (!argument(page->evidence->arguments, passed_on[i])) continue;
    write_html(page, has_where ? " AND @ = " : " WHERE @ = ", passed_on[i]);
    write_given(page, passed_on[i], NULL);
    has_where = true;
  }
  write_html(page, ";\n");
}

static void write_query_of_errors(Page *page) {
  const RuleSetting *setting = &page->evidence->setting;
  char rule[64] = "";
  if (setting->rule != auto_rule() || setting->k != auto_rule()->default_k) {
    sqlite3_snprintf(sizeof rule, rule, ", %Q, %s", setting->rule->name,
                     cell_text(real_cell(setting->k)).text);
  }
  write_query(page,
              (Query){"The errors. A code for a missing value becomes NULL, and other text stays.",
                      "outlier_cells", false, rule, "how = 'model'"});
}

// What kinds of thing the page shows.
typedef struct {
  bool errors, spikes, events, surprises, rare_rows, gaps;
} Contents;

static Contents contents_of(const Evidence *evidence) {
  Contents has = {.rare_rows = evidence->rare_rows.count > 0};
  for (int i = 0; i < evidence->column_count; i++) {
    const ColumnEvidence *found = &evidence->columns[i];
    has.errors |= count_errors(found) > 0;
    has.spikes |= found->suspects[DOUBT_IN_TIME].count > 0;
    has.events |= found->events.count > 0;
    has.surprises |= found->suspects[DOUBT_IN_ROW].count > 0;
    has.gaps |= found->column->tally.missing > 0;
  }
  return has;
}

void write_repair_sql(Page *page) {
  Contents has = contents_of(page->evidence);
  if (!has.errors && !has.spikes && !has.events && !has.surprises && !has.rare_rows && !has.gaps)
    return;
  write_html(page, "<section id=\"sql\"><h2>SQL</h2>\n");
  if (page->evidence->data.key.count == 0) {
    write_html(page, "<p>The source has no key. Give the report the option key_column, and it will "
                     "offer SQL that lists these cells.</p></section>\n");
    return;
  }
  write_html(page,
             "<p>These queries change nothing. To repair cells, save a result with <code>CREATE "
             "TABLE plan AS</code>, delete the rows to be left alone, and give it to "
             "<code>outlier_apply</code>.</p>\n<pre>");
  if (has.errors) write_query_of_errors(page);
  if (has.spikes) {
    write_query(page, (Query){"Readings out of line, errors included", "outlier_series", true, "",
                              "is_outlier"});
  }
  if (has.events) write_query(page, (Query){"Events", "outlier_events", true, "", NULL});
  if (has.surprises) {
    write_query(page, (Query){"Surprising values, errors included", "outlier_cells", false,
                              ", 'context'", NULL});
  }
  if (has.rare_rows) {
    write_query(page, (Query){"Rare rows, with the less rare and those that have errors",
                              "outlier_scores", false, ", 'knn'", "is_outlier"});
  }
  if (has.gaps) write_query(page, (Query){"The gaps", "outlier_gaps", false, "", NULL});
  write_html(page, "</pre></section>\n");
}
