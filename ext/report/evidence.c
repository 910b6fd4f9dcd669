#include "report/evidence.h"

#include "base/hash.h"
#include "stats/impute/context.h"
#include "stats/order/ranking.h"
#include "tables/cell_model.h"
#include "tables/cell_search.h"

// Models of whole rows see about this many cells, which keeps any report within a few seconds.
enum { MODEL_CELLS = 200000, FEWEST_SAMPLED_ROWS = 1000 };

void suspects_add(Suspects *list, Suspect suspect) {
  int place = suspects_kept(list);
  list->count++;
  for (; place > 0 && suspect.severity > list->worst[place - 1].severity; place--) {
    if (place < KEPT_SUSPECTS) list->worst[place] = list->worst[place - 1];
  }
  if (place < KEPT_SUSPECTS) list->worst[place] = suspect;
}

Suspect *suspect_in_row(Suspects *list, int32_t row) {
  for (int i = 0; i < suspects_kept(list); i++) {
    if (list->worst[i].row == row) return &list->worst[i];
  }
  return NULL;
}

static bool read_source(Evidence *evidence) {
  DatasetRequest request = summary_request(evidence->arguments, &evidence->setting);
  request.roles[ROLE_LISTED].is_required = false;
  request.roles[ROLE_PREDICTORS] = predictors_role(NULL);
  request.roles[ROLE_WHOLE_ROW] =
      (Role){"the row", .defaults_to_all = true, .all_is_everything = true, .needs_no_view = true,
             .is_lenient = true};
  request.time = argument(evidence->arguments, "order_by");
  request.time_title = "order_by";
  request.needs_fixed_order = true;
  return dataset_read(evidence->task, &request, &evidence->data);
}

// What avg() would give, which knows nothing of codes.
static double mean_as_written(Task *task, const ColumnEvidence *found, int64_t rows) {
  const ColumnSummary *summary = &found->summary;
  double count = (double)(summary->n + summary->codes);
  double mean = summary->mean * ((double)summary->n / count);
  for (int64_t row = 0; summary->codes > 0 && row < rows && task_tick(task, 1); row++) {
    if (column_state(found->column, row) == STATE_CODE)
      mean += number_as_written(found->column, row) / count;
  }
  return mean;
}

static double mean_without_flagged(Task *task, const ColumnEvidence *found, int64_t rows) {
  double kept = (double)found->summary.n, sum_of_shares = 0, count = 0;
  for (int64_t row = 0; row < rows && task_tick(task, 1); row++) {
    double x = found->column->values[row];
    if (!isfinite(x) || is_flagged_by_rule(found, x)) continue;
    sum_of_shares += x / kept; // which cannot overflow
    count++;
  }
  return sum_of_shares * (kept / count);
}

static void summarize_evidence(Evidence *evidence) {
  Task *task = evidence->task;
  const ColumnSet *listed = &evidence->data.roles[ROLE_LISTED];
  for (int i = 0; i < listed->count; i++) {
    if (!listed->columns[i]->has_levels) continue;
    task_fail(task, "column %s is a category, and only numbers can be outliers; leave it out",
              listed->columns[i]->name);
  }
  ColumnSummary *summaries = summarize_columns(task, &evidence->data, &evidence->setting);
  evidence->columns = task_alloc_zeroed(task, listed->count, sizeof(ColumnEvidence));
  if (evidence->columns) evidence->column_count = listed->count;
  for (int i = 0; evidence->columns && i < listed->count; i++) {
    ColumnEvidence *found = &evidence->columns[i];
    found->column = listed->columns[i];
    found->summary = summaries[i];
    found->summary.mean = mean_as_written(task, found, evidence->data.rows);
    found->clean_mean = mean_without_flagged(task, found, evidence->data.rows);
  }
  sqlite3_free(summaries);
}

static Doubt doubt_of_finding(FoundSide finding) {
  if (finding == FOUND_SENTINEL) return DOUBT_SENTINEL;
  return finding == FOUND_UNREADABLE ? DOUBT_UNREADABLE : DOUBT_OUTLIER;
}

static Suspect *kept_suspect_of(Evidence *evidence, const FoundCell *cell) {
  Suspects *lists = evidence->columns[cell->column].suspects;
  return suspect_in_row(&lists[doubt_of_finding(cell->finding)], cell->row);
}

static double expected_of_cell(const FoundCell *cell) {
  bool is_number =
      cell->replacement_type == REPLACE_BY_REAL || cell->replacement_type == REPLACE_BY_INTEGER;
  return is_number ? cell->replacement : NAN;
}

// Lists what outlier_cells does, but predicts only the cells that the page can show.
static void examine_by_rule(Evidence *evidence) {
  Task *task = evidence->task;
  How unset = how_named("null");
  CellQuery query = {evidence->setting, .how_low = unset, .how_high = unset, .decimals = NAN};
  CellListing found = {.listing.data = evidence->data}; // borrowed, and so not ended
  find_cells(task, &query, &found);
  int64_t count = found.listing.base.count;
  for (int64_t i = 0; i < count && task_tick(task, 4); i++) {
    const FoundCell *cell = &found.cells[i];
    ColumnEvidence *column = &evidence->columns[cell->column];
    double distance =
        fabs(number_as_written(column->column, cell->row) / 2 - column->summary.median / 2);
    Suspect suspect = {cell->row, .severity = distance, .expected = NAN};
    suspects_add(&column->suspects[doubt_of_finding(cell->finding)], suspect);
  }
  for (int64_t i = 0; i < count && task_tick(task, KEPT_SUSPECTS); i++) {
    FoundCell *cell = &found.cells[i];
    if (kept_suspect_of(evidence, cell)) cell->replacement_type = REPLACE_BY_PREDICTION;
  }
  replace_by_model(task, &query, &found);
  for (int64_t i = 0; i < count && task_tick(task, KEPT_SUSPECTS); i++) {
    Suspect *suspect = kept_suspect_of(evidence, &found.cells[i]);
    if (suspect) suspect->expected = expected_of_cell(&found.cells[i]);
  }
  sqlite3_free(found.cells);
}

// One row from each of as many equal stretches. Its place there varies, so as not to fall in step
// with a cycle.
static void choose_model_rows(Evidence *evidence) {
  GroupRows all = dataset_group(&evidence->data, 0);
  int64_t width = max_int(evidence->data.roles[ROLE_PREDICTORS].count, 1);
  int32_t count = (int32_t)max_int(MODEL_CELLS / width, FEWEST_SAMPLED_ROWS);
  evidence->model_rows = all;
  if (all.count <= 2 * count) return; // a sample would save too little
  evidence->sampled_rows = task_alloc(evidence->task, count, sizeof(int32_t));
  for (int64_t i = 0; evidence->sampled_rows && i < count; i++) {
    int64_t begin = i * all.count / count, end = (i + 1) * all.count / count;
    int64_t offset = (int64_t)(hash_mix((uint64_t)i) % (uint64_t)(end - begin));
    evidence->sampled_rows[i] = group_row(all, (int32_t)(begin + offset));
  }
  evidence->model_rows = (GroupRows){.rows = evidence->sampled_rows, .count = count};
}

bool row_has_outlier(const Evidence *evidence, int32_t row) {
  for (int i = 0; i < evidence->column_count; i++) {
    const ColumnEvidence *found = &evidence->columns[i];
    if (column_state(found->column, row) == STATE_CODE) return true;
    if (is_flagged_by_rule(found, found->column->values[row])) return true;
  }
  return false;
}

// Lists what the rule 'context' does, less the rows that are doubted for another reason.
static void examine_in_context(Evidence *evidence) {
  Task *task = evidence->task;
  if (evidence->data.roles[ROLE_PREDICTORS].count < 2) return;
  How model = how_named("model");
  CellQuery query = {{auto_rule(), CONTEXT_DEFAULT_K, NAN, NAN},
                     .in_context = true,
                     .how_low = model,
                     .how_high = model,
                     .decimals = NAN};
  CellListing found = {.listing.data = evidence->data}; // borrowed, and so not ended
  if (evidence->sampled_rows) {
    found.listing.data.arranged = evidence->sampled_rows;
    found.listing.data.group_ends = &evidence->model_rows.count;
  }
  find_cells(task, &query, &found);
  for (int64_t i = 0; i < found.listing.base.count && task_tick(task, KEPT_SUSPECTS); i++) {
    const FoundCell *cell = &found.cells[i];
    ColumnEvidence *column = &evidence->columns[cell->column];
    if (cell->finding == FOUND_UNREADABLE || row_has_outlier(evidence, cell->row)) continue;
    if (suspect_in_row(&column->suspects[DOUBT_IN_TIME], cell->row)) continue;
    Suspect suspect = {cell->row, fabs(cell->score), expected_of_cell(cell)};
    suspects_add(&column->suspects[DOUBT_IN_ROW], suspect);
  }
  sqlite3_free(found.cells);
}

double harm_to_column(const ColumnEvidence *found) {
  if (count_errors(found) == 0) return -1;
  const ColumnSummary *summary = &found->summary;
  double size = fabs(found->clean_mean) + (summary->q3 - summary->q1);
  double harm = fabs(summary->mean - found->clean_mean) / size;
  return isnan(harm) ? 0 : harm;
}

static void rank_columns(Evidence *evidence) {
  Task *task = evidence->task;
  int count = evidence->column_count;
  Ranked *ranked = task_alloc(task, count, sizeof *ranked);
  evidence->by_harm = task_alloc(task, count, sizeof(int));
  if (evidence->by_harm) {
    for (int i = 0; i < count; i++) {
      ranked[i] = (Ranked){.key = -harm_to_column(&evidence->columns[i]), .row = i};
    }
    sort_ranked(task, ranked, count, NULL, NULL);
    for (int i = 0; i < count; i++) evidence->by_harm[i] = ranked[i].row;
  }
  sqlite3_free(ranked);
}

bool gather_evidence(Evidence *evidence) {
  static void (*const steps[])(Evidence *) = {examine_by_rule,   examine_series,
                                              choose_model_rows, examine_in_context,
                                              examine_rare_rows, rank_columns};
  if (!read_source(evidence)) return false;
  summarize_evidence(evidence);
  if (!evidence->columns) return false;
  for (int i = 0; i < COUNT_OF(steps) && task_ok(evidence->task); i++) steps[i](evidence);
  return task_ok(evidence->task);
}

void evidence_end(Evidence *evidence) {
  for (int i = 0; i < evidence->column_count; i++) {
    sqlite3_free(evidence->columns[i].events.items);
    sqlite3_free(evidence->columns[i].series_plot);
  }
  sqlite3_free(evidence->columns);
  sqlite3_free(evidence->by_harm);
  sqlite3_free(evidence->sampled_rows);
  dataset_end(&evidence->data);
}
