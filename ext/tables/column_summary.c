#include "tables/column_summary.h"

#include "dataset/unreadable.h"
#include "text/decimal.h"

DatasetRequest summary_request(const Arguments *arguments, const RuleSetting *setting) {
  Role columns = {"the columns", argument(arguments, "arg_columns"), .is_required = true,
                  .defaults_to_all = true, .is_lenient = true};
  return (DatasetRequest){arguments, .roles = {columns}, .keeps_totals = judges_totals(setting)};
}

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

static void describe_sample(ColumnSummary *summary, Sample *sample) {
  summary->min = summary->q1 = summary->median = summary->q3 = summary->max = NAN;
  MeanSd moments = sample_mean_sd(sample);
  summary->n = sample->count;
  summary->mean = moments.mean;
  summary->sd = moments.sd;
  summary->traits = column_traits(sample);
  if (sample->count == 0) return;
  summary->median = sample_quantile(sample, 0.5);
  summary->q1 = sample_quantile(sample, 0.25);
  summary->q3 = sample_quantile(sample, 0.75);
  summary->min = sample_at(sample, 0);
  summary->max = sample_at(sample, sample->count - 1);
}

static int64_t count_outside_fences(Sample *sample, const Fences *fences, int64_t infinities) {
  if (isnan(fences->low)) return 0;
  return infinities + sample_outside(sample, fences->low, fences->high);
}

static ColumnSummary summarize_group(Task *task, const RuleSetting *setting, const double *values,
                                     GroupRows group, Scratch *scratch) {
  ColumnSummary summary = {0};
  Sample sample;
  sample_of_group(&sample, task, values, group, scratch);
  summary.fences = rule_fences(setting, &sample);
  describe_sample(&summary, &sample);
  int64_t infinities = 0, totals = 0;
  for (int32_t i = 0; sample.count < group.count && i < group.count && task_tick(task, 1); i++) {
    double x = values[group_row(group, i)];
    summary.unreadable += is_unreadable(x);
    summary.codes += value_state(x) == STATE_CODE;
    totals += value_state(x) == STATE_TOTAL;
    infinities += isinf(x) != 0;
  }
  summary.has_total = totals > 0;
  summary.missing = group.count - summary.n - summary.unreadable - totals;
  Fences box = sample.count > 0 ? iqr_fences(&sample, 1.5) : NO_FENCES;
  summary.outliers = summary.codes + count_outside_fences(&sample, &summary.fences, infinities);
  summary.box_outliers = count_outside_fences(&sample, &box, infinities);
  return summary;
}

ColumnSummary *summarize_columns(Task *task, const Dataset *data, const RuleSetting *setting) {
  const ColumnSet *columns = &data->roles[0];
  ColumnSummary *summaries =
      task_alloc(task, (int64_t)data->group_count * columns->count, sizeof *summaries);
  Scratch scratch = {0};
  int64_t fewest = setting->rule == auto_rule()
                       ? 0
                       : fewest_to_fire(task, setting, data->largest_group, &scratch);
  for (int i = 0; summaries && i < columns->count; i++) {
    ArenaMark mark = arena_mark(task);
    const Column *column = columns->columns[i];
    const double *values =
        setting->rule == auto_rule() ? column->values : values_with_codes(task, column, data->rows);
    int distinct = values ? few_distinct_values(values, data->rows) : 0;
    for (int32_t group = 0; group < data->group_count && task_tick(task, 64); group++) {
      ColumnSummary summary =
          summarize_group(task, setting, values, dataset_group(data, group), &scratch);
      if (!columns->is_named && is_spared(setting->rule, distinct, &summary.fences))
        summary.outliers = 0;
      summary.has_two_values = distinct == 2;
      summary.is_too_small = summary.n < fewest && summary.outliers == 0;
      summaries[(int64_t)group * columns->count + i] = summary;
    }
    arena_release(task, mark);
  }
  sqlite3_free(scratch.values);
  return summaries;
}

// Returns the note, ready for its next remark.
static sqlite3_str *next_remark(sqlite3_str *note) {
  if (sqlite3_str_length(note) > 0) sqlite3_str_appendall(note, "; ");
  return note;
}

static void note_unreadable(sqlite3_str *note, const Column *column, GroupRows rows) {
  int64_t row = first_problem_row(column, rows);
  Cell cell = column_cell(column, row);
  CellProblem problem = problem_of_cell(column, cell, row);
  sqlite3_str_appendf(note, "%s %s", cell_text(cell).text, problem.cause);
  if (column->notation.mark_is_unknown)
    sqlite3_str_appendall(next_remark(note), "set the option decimal_mark");
}

// Names the first few codes, as in "-77, -88 stand for missing in 20 rows".
static void note_codes(sqlite3_str *note, const Column *column, GroupRows rows) {
  enum { MOST_NAMED = 4 };
  double named[MOST_NAMED];
  int kinds = 0;
  int64_t count = 0;
  for (int32_t i = 0; column->tally.codes > 0 && i < rows.count; i++) {
    if (column_state(column, group_row(rows, i)) != STATE_CODE) continue;
    count++;
    double code = number_as_written(column, group_row(rows, i));
    int kind = 0;
    while (kind < kinds && named[kind] != code) kind++;
    if (kind < kinds || kinds == MOST_NAMED) continue;
    named[kinds++] = code;
    sqlite3_str_appendf(kind ? note : next_remark(note), kind ? ", %s" : "%s",
                        decimal_text(code).text);
  }
  if (count == 0) return;
  sqlite3_str_appendf(note, " %s for missing in %lld row%s", kinds == 1 ? "stands" : "stand",
                      (long long)count, count == 1 ? "" : "s");
}

static void note_traits(sqlite3_str *note, const ColumnSummary *summary) {
  const ColumnTraits *traits = &summary->traits;
  if (traits->remote_zeros > 0) {
    sqlite3_str_appendf(next_remark(note), "%lld zeros may stand for missing",
                        (long long)traits->remote_zeros);
  }
  if (summary->has_two_values) {
    sqlite3_str_appendall(next_remark(note), "two values");
  } else if (summary->n > 1 && summary->min == summary->max) {
    sqlite3_str_appendall(next_remark(note), "one value");
  } else if (traits->dominant_count > 1) {
    sqlite3_str_appendf(next_remark(note), "mostly %s", decimal_text(traits->dominant).text);
  }
  if (traits->skew != 0 && !summary->has_two_values) {
    sqlite3_str_appendall(next_remark(note), traits->skew > 0 ? "skewed right" : "skewed left");
  }
}

char *summary_note(Task *task, const ColumnSummary *summary, const Column *column, GroupRows rows,
                   const Rule *rule) {
  sqlite3_str *note = sqlite3_str_new(NULL);
  if (summary->unreadable > 0) note_unreadable(note, column, rows);
  if (summary->n == 0 && summary->unreadable == 0) sqlite3_str_appendall(note, "no numbers");
  if (summary->has_total)
    sqlite3_str_appendall(next_remark(note), "one row is the total of the others");
  note_codes(note, column, rows);
  note_traits(note, summary);
  if (rule != auto_rule() && summary->n > 1 && summary->fences.spread == 0) {
    sqlite3_str_appendall(next_remark(note), "zero spread");
  } else if (summary->n > 0 && summary->is_too_small) {
    sqlite3_str_appendf(next_remark(note), "%s cannot fire on so few rows", rule->name);
  }
  return task_finish_text(task, note);
}
