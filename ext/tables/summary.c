// outlier_summary(source [, columns [, rule [, k]]]): a row for each group and column.
#include "dataset/unreadable.h"
#include "stats/rules/auto.h"
#include "tables/judging.h"
#include "tables/listing.h"
#include "tables/tables.h"
#include "text/decimal.h"

// The statistics are NaN where undefined.
typedef struct {
  int64_t n, missing, unreadable, outliers, box_outliers;
  double min, q1, median, q3, max, mean, sd;
  Fences fences;

  // For the note.
  ColumnTraits traits;
  int64_t codes; // which count as missing, and as outliers
  bool has_total;
  bool has_two_values, is_too_small; // the second: for the rule to flag anything
} ColumnSummary;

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

// A summary for each group and column, the columns of a group together; for sqlite3_free().
static ColumnSummary *summarize_columns(Task *task, const Dataset *data,
                                        const RuleSetting *setting) {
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
    for (int32_t group = 0; values && group < data->group_count && task_tick(task, 64); group++) {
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
  CellCursor cursor = {0};
  Cell cell = column_cell(column, row, &cursor);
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

// What a reader should know before trusting the figures; "" if nothing. For sqlite3_free().
static char *summary_note(Task *task, const ColumnSummary *summary, const Column *column,
                          GroupRows rows, const Rule *rule) {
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

typedef struct {
  Listing listing;
  RuleSetting setting;
  ColumnSummary *summaries;
} SummaryResult;

static const Column *summarized_column(const SummaryResult *result, int64_t row) {
  const ColumnSet *columns = &result->listing.data.roles[0];
  return columns->columns[row % columns->count];
}

static int32_t summarized_group(const SummaryResult *result, int64_t row) {
  return (int32_t)(row / result->listing.data.roles[0].count);
}

static Cell get_summary_group(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  SummaryResult *result = (SummaryResult *)base;
  return group_cell(task, &result->listing, summarized_group(result, row));
}

static Cell get_summary_name(Task *task, TableResult *base, int64_t row, int variant) {
  (void)task, (void)variant;
  return text_cell(summarized_column((SummaryResult *)base, row)->name);
}

// For these two, the variant is the offset of a member of ColumnSummary.
static const void *summary_member(const TableResult *base, int64_t row, int offset) {
  return (const char *)&((const SummaryResult *)base)->summaries[row] + offset;
}

static Cell get_summary_count(Task *task, TableResult *base, int64_t row, int offset) {
  (void)task;
  return integer_cell(*(const int64_t *)summary_member(base, row, offset));
}

static Cell get_summary_figure(Task *task, TableResult *base, int64_t row, int offset) {
  (void)task;
  return real_or_null(*(const double *)summary_member(base, row, offset));
}

static Cell get_summary_note(Task *task, TableResult *base, int64_t row, int variant) {
  (void)variant;
  const SummaryResult *result = (const SummaryResult *)base;
  GroupRows rows = dataset_group(&result->listing.data, summarized_group(result, row));
  return table_text(base, summary_note(task, &result->summaries[row],
                                       summarized_column(result, row), rows, result->setting.rule));
}

static const ResultColumn SUMMARY_COLUMNS[] = {
    {"grp", get_summary_group, .is_join_key = true},
    {"col", get_summary_name, .is_join_key = true},
    {"n", get_summary_count, .variant = offsetof(ColumnSummary, n)},
    {"missing", get_summary_count, .variant = offsetof(ColumnSummary, missing)},
    {"unreadable", get_summary_count, .variant = offsetof(ColumnSummary, unreadable)},
    {"min", get_summary_figure, .variant = offsetof(ColumnSummary, min)},
    {"q1", get_summary_figure, .variant = offsetof(ColumnSummary, q1)},
    {"median", get_summary_figure, .variant = offsetof(ColumnSummary, median)},
    {"q3", get_summary_figure, .variant = offsetof(ColumnSummary, q3)},
    {"max", get_summary_figure, .variant = offsetof(ColumnSummary, max)},
    {"mean", get_summary_figure, .variant = offsetof(ColumnSummary, mean)},
    {"sd", get_summary_figure, .variant = offsetof(ColumnSummary, sd)},
    {"low", get_summary_figure, .variant = offsetof(ColumnSummary, fences.low)},
    {"high", get_summary_figure, .variant = offsetof(ColumnSummary, fences.high)},
    {"outliers", get_summary_count, .variant = offsetof(ColumnSummary, outliers)},
    {"note", .get = get_summary_note},
    {"box_outliers", get_summary_count, .variant = offsetof(ColumnSummary, box_outliers)},
};

static const Option SUMMARY_OPTIONS[] = {
    SOURCE_ARGUMENT, {.name = "arg_columns"}, RULE_ARGUMENTS, DATASET_OPTIONS};

static void compute_summary(Task *task, const Arguments *arguments, TableResult *base) {
  SummaryResult *result = (SummaryResult *)base;
  const Dataset *data = &result->listing.data;
  result->setting = rule_setting_of(task, arguments);
  Role columns = {"the columns", argument(arguments, "arg_columns"), .is_required = true,
                  .defaults_to_all = true, .is_lenient = true};
  DatasetRequest request = {arguments, .roles = {columns},
                            .keeps_totals = judges_totals(&result->setting)};
  if (!listing_read(task, &request, &result->listing)) return;
  result->summaries = summarize_columns(task, data, &result->setting);
  base->count = (int64_t)data->group_count * data->roles[0].count;
}

static void release_summary(TableResult *base) {
  SummaryResult *result = (SummaryResult *)base;
  sqlite3_free(result->summaries);
  listing_end(&result->listing);
}

void define_outlier_summary(Registry *registry) {
  static const TableFunction function = {
      "outlier_summary",         SUMMARY_COLUMNS,       COUNT_OF(SUMMARY_COLUMNS), SUMMARY_OPTIONS,
      COUNT_OF(SUMMARY_OPTIONS), sizeof(SummaryResult), compute_summary,           release_summary};
  define_table_function(registry, &function);
}
