// The SQL that lists what the page shows. It only reads, so that pasting the lot changes nothing.
#include "base/utf8.h"
#include "report/page.h"
#include "text/characters.h"

// An SQL expression for some text that survives being shown on a page and pasted into a terminal.
static void append_printable_literal(sqlite3_str *sql, const char *text) {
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
}

// An argument of the report's own call, or '*' if it was not given.
static void append_given(Page *page, sqlite3_str *sql, const char *name) {
  sqlite3_value *value = argument(page->arguments, name);
  const char *text = value ? read_text(page->task, value) : NULL;
  append_printable_literal(sql, text ? text : "*");
}

// What outlier_check takes is passed on, less what only the checks need.
static void append_options(Page *page, sqlite3_str *sql, Query query) {
  static const Option options[] = {CHECK_OPTIONS};
  static const char *const for_checks[] = {"order_by", "random_state", "only_profile", NULL};
  const char *joint = " WHERE";
  for (int i = 0; i < COUNT_OF(options); i++) {
    const char *name = options[i].name;
    if (!argument(page->arguments, name)) continue;
    if (query != QUERY_CHECK && is_among_words(name, strchr(name, 0), for_checks)) continue;
    sqlite3_str_appendf(sql, "%s %s = ", joint, name);
    append_given(page, sql, name);
    joint = " AND";
  }
  if (query == QUERY_RARE_ROWS) sqlite3_str_appendf(sql, "%s is_outlier", joint);
}

char *query_text(Page *page, Query query) {
  static const char *const functions[] = {[QUERY_CHECK] = "check",
                                          [QUERY_RULE] = "cells",
                                          [QUERY_EVENTS] = "events",
                                          [QUERY_RARE_ROWS] = "scores",
                                          [QUERY_GAPS] = "gaps"};
  sqlite3_str *sql = sqlite3_str_new(NULL);
  sqlite3_str_appendf(sql, "outlier_%s(", functions[query]);
  append_given(page, sql, "arg_source");
  if (query == QUERY_EVENTS) {
    sqlite3_str_appendall(sql, ", ");
    append_given(page, sql, "order_by");
  }
  sqlite3_str_appendall(sql, ", ");
  append_given(page, sql, "arg_columns");
  if (query == QUERY_RULE) {
    sqlite3_str_appendf(sql, ", %Q, %s", page->named_rule.rule->name,
                        cell_text(real_cell(page->named_rule.k)).text);
  }
  sqlite3_str_appendall(sql, query == QUERY_RARE_ROWS ? ", 'knn')" : ")");
  append_options(page, sql, query);
  return task_finish_text(page->task, sql);
}

static void write_query(Page *page, Query query, const char *purpose) {
  char *call = query_text(page, query);
  write_html(page, "-- @\nSELECT * FROM @;\n", purpose, call);
  sqlite3_free(call);
}

// The user may have named labels and dates too, which only outlier_check takes.
static bool asks_for_measurements(const Page *page) {
  bool has_measurement = false, has_other = false;
  for (int number = 0; number < page->inspection.columns.count; number++) {
    if (!page->columns[number].is_shown) continue;
    has_measurement |= page->columns[number].is_measurement;
    has_other |= !page->columns[number].is_measurement;
  }
  return has_measurement && !(has_other && page->named_columns.count > 0);
}

static bool has_blank_numbers(const Page *page) {
  for (int number = 0; number < page->inspection.columns.count; number++) {
    if (!page->columns[number].is_measurement) continue;
    if (checked_column(page, number)->tally.missing > 0) return true;
  }
  return false;
}

void write_queries(Page *page) {
  write_html(page, "<section id=\"sql\"><h2>SQL</h2>\n");
  if (page->data.key.count == 0) {
    write_html(page, "<p>The source has no key. Give the report the option key_column, and it will "
                     "offer SQL that lists its findings.</p></section>\n");
    return;
  }
  write_html(page, "<p>These queries change nothing. To make the repairs, save a result with "
                   "<code>CREATE TABLE plan AS</code>, and give it to <code>outlier_copy</code> or "
                   "<code>outlier_apply</code>.</p>\n<pre>");
  write_query(page, QUERY_CHECK, "The findings");
  if (asks_for_measurements(page)) {
    if (page->named_rule.rule)
      write_query(page, QUERY_RULE, "The values outside the rule's fences");
    if (page->data.time_column) write_query(page, QUERY_EVENTS, "The events");
    if (argument(page->arguments, "rare_rows")) write_query(page, QUERY_RARE_ROWS, "The rare rows");
    if (has_blank_numbers(page)) write_query(page, QUERY_GAPS, "The blanks, with estimates");
  }
  write_html(page, "</pre></section>\n");
}
