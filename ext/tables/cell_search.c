#include "tables/cell_search.h"

#include "stats/rules/auto.h"
#include "tables/cell_model.h"
#include "tables/cell_replacer.h"
#include "tables/judging.h"

// The search through one column of one group.
typedef struct {
  CellReplacer replacer; // holds the column, the group, and the fit that judges the next cell
  const double *values;  // those that the rule judges, by row
  int distinct;          // see few_distinct_values(); only under '*'
} CellSearch;

// The user's bounds hold where the rule has no fences, and push aside a fence that is beyond them.
static inline void impose_bounds(Fences *fences, const RuleSetting *setting) {
  if (!isnan(setting->low)) fences->low = setting->low;
  if (!isnan(setting->high)) fences->high = setting->high;
  if (fences->high < setting->low) fences->high = setting->low;
  if (fences->low > setting->high) fences->low = setting->high;
}

static inline void fit_fences(CellSearch *search) {
  CellReplacer *replacer = &search->replacer;
  const RuleSetting *setting = &replacer->query->setting;
  Fences fences = rule_fences(setting, &replacer->sample);
  bool is_named = replacer->data->roles[ROLE_LISTED].is_named;
  if (!is_named && is_spared(setting->rule, search->distinct, &fences)) {
    fences.low = fences.high = NAN;
  }
  impose_bounds(&fences, setting);
  replacer->fit.fences = fences;
  replacer->has_statistics = false;
}

// The user may have moved the fences out over a code.
static bool admits_code(const CellQuery *query, double code) {
  bool has_wide_k = !query->in_context && query->setting.k > auto_rule()->default_k;
  return has_wide_k || !isnan(code < 0 ? query->setting.low : query->setting.high);
}

static FoundSide finding_for(const CellReplacer *replacer, CellState state, double x, Side side) {
  const CellQuery *query = replacer->query;
  if (state == STATE_UNREADABLE) return FOUND_UNREADABLE;
  if (state == STATE_MISSING) return query->how_missing.kind ? FOUND_MISSING : FOUND_NOTHING;
  if (state == STATE_CODE && !query->in_context) return FOUND_SENTINEL;
  if (state == STATE_TOTAL || !side_is_outlier(side)) return FOUND_NOTHING;
  bool by_stored_auto = query->has_stored_fit && query->setting.rule == auto_rule();
  if (by_stored_auto && is_sentinel(&replacer->fit, x)) return FOUND_SENTINEL;
  return side == SIDE_LOW ? FOUND_LOW : FOUND_HIGH;
}

static How how_for(const CellReplacer *replacer, FoundSide finding, Side side) {
  const CellQuery *query = replacer->query;
  bool stands_for_gap = finding == FOUND_MISSING || finding == FOUND_SENTINEL;
  if (stands_for_gap && query->how_missing.kind) return query->how_missing;
  bool allows_null = !replacer->data->source.columns[replacer->column->index].is_not_null;
  if (stands_for_gap && allows_null) return how_named("null");
  return side == SIDE_LOW ? query->how_low : query->how_high;
}

// Until the checks have given a better one.
static const Cause CAUSES[] = {[FOUND_LOW] = CAUSE_EXTREME,
                               [FOUND_HIGH] = CAUSE_EXTREME,
                               [FOUND_MISSING] = CAUSE_MISSING,
                               [FOUND_SENTINEL] = CAUSE_MISSING_CODE,
                               [FOUND_UNREADABLE] = CAUSE_UNREADABLE};

// Returns the cell as it is listed, or NULL if it is not.
static FoundCell *judge_cell(CellReplacer *replacer, int32_t position, double x) {
  const Fences *fences = &replacer->fit.fences;
  int32_t row = group_row(replacer->group, position);
  CellState state = value_state(x);
  if (state == STATE_CODE) x = number_as_written(replacer->column, row);
  Side side = fences_side(fences, x);
  if (state == STATE_CODE && !side_is_outlier(side)) {
    if (admits_code(replacer->query, x)) return NULL;
    side = x < 0 ? SIDE_LOW : SIDE_HIGH;
  }
  FoundSide finding = finding_for(replacer, state, x, side);
  if (finding == FOUND_NOTHING) return NULL;
  FoundCell found = {.row = row,
                     .column = replacer->column_number,
                     .finding = finding,
                     .cause = CAUSES[finding],
                     .score = fences_score(fences, x),
                     .low = fences->low,
                     .high = fences->high};
  FoundCell *cell = list_cell(replacer->task, replacer->result, found);
  if (cell && finding != FOUND_UNREADABLE) {
    How how = how_for(replacer, finding, side);
    if (how.kind) choose_replacement(replacer, cell, how, side);
  }
  return cell;
}

// Judges the cells from position `begin` up to `end` by the present fences.
static void judge_stretch(CellSearch *search, int32_t begin, int32_t end) {
  CellReplacer *replacer = &search->replacer;
  // What is finite and within the fences needs no closer look.
  double low = max_real(replacer->fit.fences.low, -DBL_MAX);
  double high = min_real(replacer->fit.fences.high, DBL_MAX);
  const double *values = search->values;
  GroupRows group = replacer->group;
  for (int32_t position = begin; position < end; position++) {
    double x = values[group_row(group, position)];
    if (x >= low && x <= high) continue;
    if (!task_tick(replacer->task, 8)) return;
    judge_cell(replacer, position, x);
  }
}

static void search_whole_group(CellSearch *search) {
  CellReplacer *replacer = &search->replacer;
  const CellQuery *query = replacer->query;
  if (query->has_stored_fit) {
    replacer->fit = query->stored_fit;
    replacer->has_statistics = true;
    impose_bounds(&replacer->fit.fences, &query->setting);
  } else {
    sample_of_group(&replacer->sample, replacer->task, search->values, replacer->group,
                    &replacer->scratch);
    fit_fences(search);
  }
  judge_stretch(search, 0, replacer->group.count);
}

// How far the row at position `later` comes after the one at `earlier`, as the window measures.
static inline double window_distance(const CellReplacer *replacer, int64_t earlier, int64_t later) {
  if (!replacer->query->window.is_in_time) return (double)(later - earlier);
  return time_in_group(replacer, later) - time_in_group(replacer, earlier);
}

// The group's values in its order; NULL on failure. Rows that were sorted are gathered in one pass,
// in which the processor can wait for many of them at once.
static const double *values_in_order(CellSearch *search) {
  CellReplacer *replacer = &search->replacer;
  GroupRows group = replacer->group;
  if (!group.rows) return search->values + group.begin;
  double *values = scratch_room(replacer->task, &replacer->scratch, group.count);
  for (int32_t i = 0; values && i < group.count; i++)
    values[i] = search->values[group_row(group, i)];
  return values;
}

// A lookback has no fences until it reaches back over its whole size. That warm-up starts anew
// after a gap in time that leaves it empty.
static void search_windows(CellSearch *search) {
  CellReplacer *replacer = &search->replacer;
  Task *task = replacer->task;
  Window window = replacer->query->window;
  bool looks_back = window.kind == WINDOW_LOOKBACK;
  int32_t count = replacer->group.count;
  double rounding = 0;
  if (window.is_in_time && count > 0) {
    rounding = rounding_between(time_in_group(replacer, 0), time_in_group(replacer, count - 1));
  }
  double reach = window.size + rounding;
  int32_t begin = 0, end = 0; // the positions in the frame
  int32_t warm_up_start = 0;
  const double *values = values_in_order(search);
  if (!values) return;
  Frame frame;
  frame_begin(&frame, task);
  for (int32_t position = 0; position < count; position++) {
    int32_t limit = looks_back ? position : count;
    while (end < limit && !(window_distance(replacer, position, end) > reach) &&
           task_tick(task, 32)) {
      frame_push(&frame, values[end++]);
    }
    for (; window_distance(replacer, begin, position) > reach && task_tick(task, 32); begin++) {
      frame_pop(&frame);
    }
    if (!task_tick(task, 32)) break;
    if (begin == end) warm_up_start = position;
    sample_of_frame(&replacer->sample, &frame);
    if (looks_back && window_distance(replacer, warm_up_start, position) < window.size - rounding) {
      replacer->sample.count = 0;
    }
    fit_fences(search);
    double x = values[position];
    bool is_inside = x > replacer->fit.fences.low && x < replacer->fit.fences.high;
    if (!is_inside) judge_cell(replacer, position, x);
  }
  frame_end(&frame);
}

static void judge_in_context(CellReplacer *replacer, const ContextCell *surprise, Fences by_auto) {
  const CellQuery *query = replacer->query;
  double x = value_in_group(replacer, surprise->position);
  Fences below = fences_about(surprise->expected, surprise->sd_below, query->setting.k);
  Fences above = fences_about(surprise->expected, surprise->sd_above, query->setting.k);
  Fences *fences = &replacer->fit.fences;
  *fences = x < surprise->expected ? below : above;
  fences->low = below.low;
  fences->high = above.high;
  impose_bounds(fences, &query->setting);
  FoundCell *cell = judge_cell(replacer, surprise->position, x);
  if (cell && !side_is_outlier(fences_side(&by_auto, x))) cell->cause = CAUSE_SURPRISE;
  if (cell && cell->replacement_type == REPLACE_BY_PREDICTION) {
    replace_like_column(query, replacer->column, cell, surprise->expected);
  }
}

// The index of the first cell in a column or in any after it.
static int64_t first_from_column(const ContextCells *list, int column) {
  int64_t low = 0, high = list->count;
  while (low < high) {
    int64_t middle = low + (high - low) / 2;
    if (list->cells[middle].column < column) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Each of the group's `surprises` has its own fences. The cells between them have those of `auto`.
static void search_in_context(CellSearch *search, const ContextCells *surprises) {
  CellReplacer *replacer = &search->replacer;
  fit_group_by_auto(replacer);
  complete_fit(replacer);
  RuleSetting by_auto = rule_default(auto_rule());
  by_auto.k *= max_real(replacer->query->setting.k / CONTEXT_DEFAULT_K, 1);
  Fences bounds = NO_FENCES;
  if (replacer->sample.count >= FEWEST_IN_CONTEXT)
    bounds = rule_fences(&by_auto, &replacer->sample);
  impose_bounds(&bounds, &replacer->query->setting);
  int32_t position = 0;
  int64_t end = first_from_column(surprises, replacer->column_number + 1);
  for (int64_t i = first_from_column(surprises, replacer->column_number); i < end; i++) {
    if (!task_tick(replacer->task, 32)) return;
    const ContextCell *surprise = &surprises->cells[i];
    replacer->fit.fences = bounds;
    judge_stretch(search, position, surprise->position);
    judge_in_context(replacer, surprise, bounds);
    position = surprise->position + 1;
  }
  replacer->fit.fences = bounds;
  judge_stretch(search, position, replacer->group.count);
}

// `surprises` has a list for each group under the rule 'context', and is otherwise NULL.
static void search_column(CellSearch *search, int number, const ContextCells *surprises) {
  CellReplacer *replacer = &search->replacer;
  const Dataset *data = replacer->data;
  const ColumnSet *columns = &data->roles[ROLE_LISTED];
  const Column *column = columns->columns[number];
  if (column->has_levels) {
    if (!columns->is_named) return;
    task_fail(replacer->task,
              "column %s is a category, and only numbers can be outliers; leave it out",
              column->name);
  }
  ArenaMark mark = arena_mark(replacer->task);
  search->values = judges_codes(replacer->query)
                       ? values_with_codes(replacer->task, column, data->rows)
                       : column->values;
  if (search->values && !columns->is_named)
    search->distinct = few_distinct_values(search->values, data->rows);
  for (int32_t group = 0; group < data->group_count && task_tick(replacer->task, 32); group++) {
    cell_replacer_open_group(replacer, number, group);
    if (surprises) {
      search_in_context(search, &surprises[group]);
    } else if (replacer->query->window.kind != WINDOW_NONE) {
      search_windows(search);
    } else {
      search_whole_group(search);
    }
    cell_replacer_close_group(replacer);
  }
  arena_release(replacer->task, mark);
}

void find_cells(Task *task, const CellQuery *query, CellListing *result) {
  const Dataset *data = &result->listing.data;
  ContextCells *surprises = query->in_context ? find_context_by_group(task, query, data) : NULL;
  CellSearch search = {0};
  cell_replacer_begin(&search.replacer, task, query, result);
  for (int i = 0; i < data->roles[ROLE_LISTED].count && task_ok(task); i++) {
    search_column(&search, i, surprises);
  }
  cell_replacer_end(&search.replacer);
  free_context_by_group(data, surprises);
  replace_by_model(task, query, result);
}
