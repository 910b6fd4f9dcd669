// The findings that the page draws: those of the checks, as the user's options amend them.
#include "dataset/column_lists.h"
#include "report/page.h"
#include "stats/rules/auto.h"
#include "tables/judging.h"
#include "tables/listing.h"

Figures figures_of(Task *task, double *values, int64_t count) {
  Sample sample;
  sample_of_array(&sample, task, values, copy_finite(values, values, count));
  if (sample.count == 0) return (Figures){0, NAN, NAN, NAN, NAN, NAN};
  MeanSd moments = sample_mean_sd(&sample);
  Figures figures = {.count = sample.count, .mean = moments.mean};
  figures.median = sample_quantile(&sample, 0.5);
  double iqr = sample_quantile(&sample, 0.75) - sample_quantile(&sample, 0.25);
  figures.spread = iqr > 0 ? iqr : moments.sd;
  figures.least = sample_at(&sample, 0);
  figures.greatest = sample_at(&sample, sample.count - 1);
  return figures;
}

static void describe_columns(Page *page) {
  const Dataset *data = &page->data;
  int count = page->inspection.columns.count;
  page->columns = task_alloc_zeroed(page->task, count, sizeof *page->columns);
  ArenaMark mark = arena_mark(page->task);
  double *values = arena_alloc(page->task, data->rows, sizeof *values);
  for (int number = 0; values && number < count; number++) {
    const Column *column = checked_column(page, number);
    PageColumn *shown = &page->columns[number];
    bool is_named = column_list_has(page->named_columns, column->index);
    shown->is_shown = is_named || page->named_columns.count == 0;
    shown->is_measurement = shown->is_shown && column->kind == KIND_MEASUREMENT &&
                            column != data->time_column &&
                            !column_list_has(data->group_by, column->index);
    int64_t rows = shown->is_measurement ? data->rows : 0;
    for (int64_t row = 0; row < rows; row++) {
      values[row] = column_state(column, row) == STATE_TOTAL ? NAN : number_as_written(column, row);
    }
    shown->figures = figures_of(page->task, values, rows);
  }
  arena_release(page->task, mark);
}

static void list_outside_fences(Page *page, int number, const double *values, GroupRows rows,
                                const Fences *fences) {
  for (int32_t i = 0; i < rows.count && task_tick(page->task, 1); i++) {
    int32_t row = group_row(rows, i);
    if (!side_is_outlier(fences_side(fences, values[row]))) continue;
    Finding finding = {row, number, CAUSE_EXTREME, .confidence = UNKNOWN_CONFIDENCE};
    add_finding(page->task, &page->inspection.findings, finding,
                "Outside the fences of the rule %s, which are %s and %s.",
                page->named_rule.rule->name, label_of_number(fences->low).text,
                label_of_number(fences->high).text);
  }
}

// A rule that the user names has the last word on which values are extreme.
static void replace_extremes(Page *page) {
  Findings *findings = &page->inspection.findings;
  int64_t kept = 0;
  for (int64_t i = 0; i < findings->count; i++) {
    const Finding *finding = &findings->items[i];
    if (finding->cause == CAUSE_EXTREME && page->columns[finding->column].is_measurement) continue;
    findings->items[kept++] = *finding;
  }
  findings->count = kept;
  Scratch scratch = {0};
  for (int number = 0; number < page->inspection.columns.count; number++) {
    if (!page->columns[number].is_measurement) continue;
    ArenaMark mark = arena_mark(page->task);
    const double *values =
        values_with_codes(page->task, checked_column(page, number), page->data.rows);
    if (!values) break;
    int distinct = few_distinct_values(values, page->data.rows);
    for (int32_t group = 0; group < page->data.group_count && task_tick(page->task, 64); group++) {
      GroupRows rows = dataset_group(&page->data, group);
      Sample sample;
      sample_of_group(&sample, page->task, values, rows, &scratch);
      Fences fences = rule_fences(&page->named_rule, &sample);
      if (page->named_columns.count > 0 || !is_spared(page->named_rule.rule, distinct, &fences)) {
        list_outside_fences(page, number, values, rows, &fences);
      }
    }
    arena_release(page->task, mark);
  }
  sqlite3_free(scratch.values);
}

static void count_finding(FindingCounts *counts, const Finding *finding) {
  counts->repairs += finding->is_sure;
  counts->doubts += !finding->is_sure;
}

static void keep_and_count_shown(Page *page) {
  Findings *findings = &page->inspection.findings;
  int64_t kept = 0;
  for (int64_t i = 0; i < findings->count; i++) {
    const Finding *finding = &findings->items[i];
    PageColumn *column = finding->column == EVERY_COLUMN ? NULL : &page->columns[finding->column];
    if (column ? !column->is_shown : page->named_columns.count > 0) continue;
    if (column) count_finding(&column->findings, finding);
    count_finding(&page->findings, finding);
    findings->items[kept++] = *finding;
  }
  findings->count = kept;
}

static RuleSetting read_named_rule(Task *task, const Arguments *arguments) {
  const Rule *rule = chosen_rule(argument_choice(task, arguments, "rule"));
  RuleSetting setting = read_rule_setting(task, rule, argument(arguments, "k"), NULL, NULL);
  bool is_default = rule == auto_rule() && setting.k == rule->default_k;
  return is_default ? (RuleSetting){0} : setting;
}

bool gather_findings(Page *page) {
  Task *task = page->task;
  page->named_rule = read_named_rule(task, page->arguments);
  DatasetRequest request = check_request(page->arguments);
  request.needs_key = false;
  if (!task_ok(task) || !dataset_read(task, &request, &page->data)) return false;
  page->named_columns = columns_to_list(task, page->arguments, &page->data.source);
  run_checks(task, page->arguments, &page->data, &page->inspection);
  describe_columns(page);
  if (!task_ok(task)) return false;
  sqlite3_value *plan = argument(page->arguments, "plan");
  if (page->named_rule.rule) replace_extremes(page);
  if (plan) overlay_plan(page, plan);
  merge_findings(task, &page->inspection.findings);
  keep_and_count_shown(page);
  return task_ok(task);
}

int checked_column_named(const Page *page, const char *name) {
  return checked_number(&page->inspection, source_find_column(&page->data.source, name));
}

void overwrite_findings(const Page *page, int column, double *values, double x) {
  const Findings *findings = &page->inspection.findings;
  for (int64_t i = 0; i < findings->count && task_tick(page->task, 1); i++) {
    const Finding *finding = &findings->items[i];
    if (finding->column == column && finding->row != EVERY_ROW) values[finding->row] = x;
  }
}

void page_end(Page *page) {
  sqlite3_free(page->columns);
  sqlite3_free(page->named_columns.columns);
  cell_set_end(&page->applied_cells);
  cell_log_end(&page->applied_values);
  cell_set_end(&page->row_ids);
  sqlite3_free(page->row_of_id);
  inspection_end(&page->inspection);
  dataset_end(&page->data);
}
