// What was checked and what was not, and each measurement's picture.
#include "dataset/column_lists.h"
#include "plot/plots.h"
#include "report/page.h"

static const char *const KIND_WORDS[] = {
    [KIND_EMPTY] = "not checked: empty", [KIND_ID] = "ids",          [KIND_TIME] = "times",
    [KIND_MEASUREMENT] = "numbers",      [KIND_CATEGORY] = "labels", [KIND_TEXT] = "text"};

// What was looked for in a column of each kind.
static const char *const KIND_CHECKS[] = {
    [KIND_ID] = "Ids were checked for their shape and against the rest of their row.",
    [KIND_TIME] = "Times were checked for impossible dates, placeholders, other formats and dates "
                  "far from the rest.",
    [KIND_MEASUREMENT] = "Numbers were checked for unreadable cells, codes for missing, slips, "
                         "extremes and values that do not fit their row.",
    [KIND_CATEGORY] = "Labels were checked for their spelling and against the rest of their row.",
    [KIND_TEXT] = "Text was checked as labels are, but only where its values repeat."};

static void write_count_cell(Page *page, int64_t count) {
  write_html(page, "<td>@</td>", count > 0 ? count_label(count).text : "");
}

// Returns whether it was checked.
static bool write_column_row(Page *page, const Column *column) {
  int number = checked_column_named(page, column->name);
  const PageColumn *shown = number == NO_COLUMN ? NULL : &page->columns[number];
  const char *excuse = NULL;
  if (!shown || !shown->is_shown) {
    excuse = shown ? "not asked for" : "not checked: excluded";
  } else if (shown->is_measurement && shown->figures.count == 0) {
    excuse = "not checked: no number can be read";
  }
  write_html(page, "<tr><th>@</th><td class=\"words\">@</td>", column->name,
             excuse ? excuse : KIND_WORDS[column->kind]);
  write_count_cell(page, column->tally.missing);
  write_count_cell(page, shown ? shown->findings.repairs : 0);
  write_count_cell(page, shown ? shown->findings.doubts : 0);
  write_html(page, "</tr>\n");
  return !excuse;
}

static void write_option(Page *page, const char *name, const char *format, const char *otherwise) {
  sqlite3_value *value = argument(page->arguments, name);
  if (!value && !otherwise) return;
  write_html(page, "<li>");
  write_html(page, value ? format : otherwise, value ? read_text(page->task, value) : NULL);
  write_html(page, "</li>\n");
}

static void write_inferred_checks(Page *page, const bool *has_kind) {
  for (int kind = 0; kind < COUNT_OF(KIND_CHECKS); kind++) {
    if (has_kind[kind] && KIND_CHECKS[kind]) write_html(page, "<li>@</li>\n", KIND_CHECKS[kind]);
  }
  if (page->named_columns.count == 0) write_html(page, "<li>Rows were checked for copies.</li>\n");
  write_option(page, "group_by", "Each group of <b>@</b> was judged by itself.", NULL);
  write_option(page, "order_by", "Numbers were also checked as series, in the order of <b>@</b>.",
               "Nothing was checked over time. That needs the option <code>order_by</code>.");
}

void write_what_was_checked(Page *page) {
  const ColumnSet *all = &page->data.roles[0];
  bool has_kind[COUNT_OF(KIND_CHECKS)] = {0};
  write_html(page, "<section id=\"checked\"><h2>What was checked</h2>\n<table><thead><tr><td "
                   "class=\"words\">column</td><td class=\"words\">holds</td><td>blanks</td><td>"
                   "repairs</td><td>to decide</td></tr></thead>\n");
  for (int i = 0; i < all->count && task_tick(page->task, all->count); i++) {
    has_kind[all->columns[i]->kind] |= write_column_row(page, all->columns[i]);
  }
  write_html(page, "</table>\n<ul>\n");
  if (argument_number(page->task, page->arguments, "only_profile") == 1) {
    write_html(page,
               "<li>Only unreadable cells, codes and what breaks the profile were sought.</li>\n");
  } else {
    write_inferred_checks(page, has_kind);
  }
  if (all->count > 0 && all->columns[0]->tally.totals > 0) {
    write_html(page, "<li>A row of totals was left out.</li>\n");
  }
  if (page->named_rule.rule) {
    write_html(page, "<li>Extremes are those of the rule @, with k = @.</li>\n",
               page->named_rule.rule->name, label_of_number(page->named_rule.k).text);
  }
  write_option(page, "using_profile", "The table was held to the profile <b>@</b>.",
               "Blanks were only counted, and no bounds or rules of your own were checked.");
  write_html(page, "</ul></section>\n");
}

static void write_figures(Page *page, const Figures *all, const Figures *rest) {
  const struct {
    const char *name;
    double all, rest;
  } rows[] = {{"values", (double)all->count, (double)rest->count},
              {"least", all->least, rest->least},
              {"median", all->median, rest->median},
              {"mean", all->mean, rest->mean},
              {"greatest", all->greatest, rest->greatest}};
  bool differ = rest->count < all->count;
  write_html(page, "<table>");
  if (differ) write_html(page, "<thead><tr><td></td><td>all</td><td>the rest</td></tr></thead>");
  for (int i = 0; i < COUNT_OF(rows); i++) {
    write_html(page, "<tr><th>@</th><td>@</td>", rows[i].name, label_of_number(rows[i].all).text);
    write_html(page, differ ? "<td>@</td></tr>" : "</tr>", label_of_number(rows[i].rest).text);
  }
  write_html(page, "</table>");
}

// The findings are left out, since one far outlier would squeeze all else into a single bar.
static void write_histogram(Page *page, int number, double *values) {
  enum { HISTOGRAM_HEIGHT = 130 };
  const Column *column = checked_column(page, number);
  const Figures *all = &page->columns[number].figures;
  memcpy(values, column->values, (size_t)page->data.rows * sizeof *values);
  overwrite_findings(page, number, values, NAN);
  Figures rest = figures_of(page->task, values, page->data.rows);
  PlotOptions options = {.x_label = cell_label(text_cell(column->name)), .y_label = {"rows"}};
  if (rest.count < all->count) options.title = (Label){"Without the findings"};
  HistogramData bars = {values, rest.count, NO_FENCES, .area_height = HISTOGRAM_HEIGHT};
  write_html(page, "<div class=\"panel\"><h3>@</h3>\n<div class=\"beside\">", column->name);
  plot_histogram(page->task, page->html, &bars, &options);
  write_figures(page, all, &rest);
  write_html(page, "</div></div>\n");
}

static int count_histograms(const Page *page, bool with_findings) {
  int count = 0;
  for (int number = 0; number < page->inspection.columns.count; number++) {
    const PageColumn *column = &page->columns[number];
    count += column->figures.count > 0 && has_findings(column->findings) == with_findings;
  }
  return count;
}

static void write_some_histograms(Page *page, bool with_findings) {
  double *values = arena_alloc(page->task, page->data.rows, sizeof *values);
  for (int number = 0; number < page->inspection.columns.count && task_ok(page->task); number++) {
    const PageColumn *column = &page->columns[number];
    if (column->figures.count == 0 || has_findings(column->findings) != with_findings) continue;
    write_histogram(page, number, values);
  }
}

void write_histograms(Page *page) {
  int quiet = count_histograms(page, false);
  if (quiet + count_histograms(page, true) == 0) return;
  write_html(page, "<section id=\"numbers\"><h2>The numbers</h2>\n");
  write_some_histograms(page, true);
  if (quiet > 0) {
    write_html(page, "<details><summary>@ with no findings</summary>\n",
               counted(quiet, "column").text);
    write_some_histograms(page, false);
    write_html(page, "</details>");
  }
  write_html(page, "</section>\n");
}
