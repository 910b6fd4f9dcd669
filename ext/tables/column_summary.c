#include "tables/column_summary.h"

#include "tables/column_fit.h"

// No sample is more extreme than one value apart from others all equal, so a rule that lets that
// pass cannot fire. Returns the fewest values at which it can, or one more than `most`.
static int64_t fewest_to_fire(Task *task, const RuleSetting *setting, int64_t most,
                              Scratch *scratch) {
  int64_t low = 1, high = most + 1;
  while (low < high && task_ok(task)) {
    int64_t count = min_int(2 * low, low + (high - low) / 2);
    double *values = scratch_room(task, scratch, count);
    if (!values) break;
    for (int64_t i = 0; i < count; i++) values[i] = i == 0;
    Sample sample;
    sample_of_array(&sample, task, values, count);
    if (rule_fences(setting, &sample).high < 1) {
      high = count;
    } else {
      low = count + 1;
    }
  }
  return low;
}

static ColumnSummary summarize_group(Task *task, const RuleSetting *setting,
                                     const ScanColumn *column, int distinct, GroupRows group,
                                     Scratch *scratch) {
  ColumnSummary summary = {.two_values = distinct == 2};
  double *figures = summary.figures;
  for (int i = 0; i < FIGURE_COUNT; i++) figures[i] = figure_is_count(i) ? 0 : NAN;
  Sample sample;
  sample_of_group(&sample, task, column, group, scratch);
  Fences fences = rule_fences(setting, &sample);
  int64_t outliers = 0, unreadable = 0;
  if (sample.count > 0) {
    for (int i = 1; i <= 3; i++) figures[FIGURE_MIN + i] = sample_quantile(&sample, i / 4.0);
    figures[FIGURE_MIN] = sample_at(&sample, 0);
    figures[FIGURE_MAX] = sample_at(&sample, sample.count - 1);
    figures[FIGURE_MEAN] = sample_mean_sd(&sample).mean;
    figures[FIGURE_SD] = sample_mean_sd(&sample).sd;
    outliers = sample_outside(&sample, fences.low, fences.high);
  }
  for (int32_t i = 0; sample.count < group.count && i < group.count && task_tick(task, 1); i++) {
    double x = column->values[group_row(group, i)];
    if (is_unreadable(x) && unreadable++ == 0) summary.first_unreadable = group_row(group, i);
    if (isinf(x)) outliers += side_is_outlier(fences_side(&fences, x));
  }
  figures[FIGURE_N] = (double)sample.count;
  figures[FIGURE_MISSING] = (double)(group.count - sample.count - unreadable);
  figures[FIGURE_UNREADABLE] = (double)unreadable;
  figures[FIGURE_LOW] = fences.low;
  figures[FIGURE_HIGH] = fences.high;
  figures[FIGURE_OUTLIERS] = is_spared(column, distinct, &fences) ? 0 : (double)outliers;
  summary.zero_spread = fences.spread == 0;
  return summary;
}

ColumnSummary *summarize_columns(Task *task, const Scan *scan, const RuleSetting *setting) {
  ColumnSummary *summaries =
      task_alloc(task, (int64_t)scan->group_count * scan->column_count, sizeof *summaries);
  Scratch scratch = {0};
  int64_t fewest = fewest_to_fire(task, setting, scan->largest_group, &scratch);
  for (int i = 0; summaries && i < scan->column_count; i++) {
    int distinct = few_distinct_values(scan, &scan->columns[i]);
    for (int32_t group = 0; group < scan->group_count && task_tick(task, 64); group++) {
      ColumnSummary *summary = &summaries[(int64_t)group * scan->column_count + i];
      *summary = summarize_group(task, setting, &scan->columns[i], distinct,
                                 scan_group(scan, group), &scratch);
      summary->too_few =
          summary->figures[FIGURE_N] < (double)fewest && summary->figures[FIGURE_OUTLIERS] == 0;
    }
  }
  sqlite3_free(scratch.values);
  return summaries;
}

static Note note_of(const char *subject, const char *remark) {
  Note note;
  sqlite3_snprintf(sizeof note.text, note.text, "%s%s", subject, remark);
  return note;
}

Note summary_note(const ColumnSummary *summary, ScanColumn *column, const Rule *rule) {
  if (summary->figures[FIGURE_UNREADABLE] > 0) {
    Cell cell = scan_stored_cell(column, summary->first_unreadable);
    NumberStatus what = cell_number(cell, MARK_ANY).status;
    return note_of(cell_text(cell).text,
                   what == NUMBER_OK ? " is among both decimal commas and points; see to_number"
                   : what == NUMBER_AMBIGUOUS ? " has two readings; see to_number"
                                              : " is not a number");
  }
  if (summary->figures[FIGURE_N] == 0) return note_of("no numbers", "");
  if (summary->two_values) {
    return note_of("two values", summary->zero_spread ? ", zero spread" : "");
  }
  if (summary->zero_spread && summary->figures[FIGURE_N] > 1) return note_of("zero spread", "");
  return summary->too_few ? note_of(rule->name, " cannot fire on so few rows") : note_of("", "");
}
