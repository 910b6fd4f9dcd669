// Gathering findings into entries, and the order of those.
#include "report/page.h"
#include "stats/order/ranking.h"

enum { LEADING_TURNS = 2 };
static const double LEAST_LEADING_CHANCE = 0.25;

static double chance_of_finding(const Finding *finding) {
  return finding->confidence == UNKNOWN_CONFIDENCE ? 0.5 : finding->confidence;
}

// What a finding is likely to cost: its chance of being an error, times how far a number lies from
// its column's median, in spreads. Any other error counts as one spread.
static double finding_weight(const Page *page, const Finding *finding) {
  double chance = chance_of_finding(finding);
  if (finding->row == EVERY_ROW) return (double)page->data.rows;
  if (finding->column == EVERY_COLUMN) return chance;
  const Figures *figures = &page->columns[finding->column].figures;
  double x = number_as_written(checked_column(page, finding->column), finding->row);
  return chance * max_real(fabs(x - figures->median) / figures->spread, 1); // 1 for NaN
}

// Numbers the findings by their cause, column and value.
static void number_values(Page *page, const Ranked *chosen, int32_t count, int32_t *value_of) {
  CellSet values = {.width = 3};
  for (int32_t i = 0; i < count && task_tick(page->task, 32); i++) {
    const Finding *finding = &page->inspection.findings.items[chosen[i].row];
    Cell tuple[] = {integer_cell(finding->cause), integer_cell(finding->column),
                    finding_value(page, finding)};
    value_of[i] = cell_set_add(page->task, &values, tuple);
  }
  cell_set_end(&values);
}

// A finding joins the others of its value or those of its row, whichever are more. The two cells of
// a swap make sense only together. Returns, by finding, its value's number or `count` plus its row.
static int32_t *choose_entries(Page *page, const Ranked *chosen, int32_t count) {
  const Finding *findings = page->inspection.findings.items;
  int32_t *entry_of = arena_alloc(page->task, count, sizeof *entry_of);
  int32_t *sizes = arena_alloc_zeroed(page->task, count + page->data.rows, sizeof *sizes);
  number_values(page, chosen, count, entry_of);
  if (!task_ok(page->task)) return NULL;
  for (int32_t i = 0; i < count; i++) {
    int32_t row = findings[chosen[i].row].row;
    sizes[entry_of[i]]++;
    if (row != EVERY_ROW) sizes[count + row]++;
  }
  for (int32_t i = 0; i < count; i++) {
    const Finding *finding = &findings[chosen[i].row];
    if (finding->row == EVERY_ROW) continue;
    int32_t by_row = count + finding->row;
    if (sizes[by_row] > sizes[entry_of[i]] || finding->cause == CAUSE_SWAP) entry_of[i] = by_row;
  }
  return entry_of;
}

// Each pair of a column and a cause has its first entry before any has its second, so that one kind
// of error cannot crowd out the rest. `order` comes with the weightiest entry first. Returns how
// many entries the leading turns have.
static int32_t take_turns(Page *page, const Entry *entries, Ranked *order, int32_t count) {
  int64_t pairs = (int64_t)(page->inspection.columns.count + 1) * CAUSE_COUNT;
  int32_t *turns = arena_alloc_zeroed(page->task, pairs, sizeof *turns);
  int32_t early = 0;
  for (int32_t i = 0; turns && i < count; i++) {
    const Finding *first = &page->inspection.findings.items[entries[order[i].row].findings[0]];
    order[i].key = turns[(first->column + 1) * CAUSE_COUNT + first->cause]++;
    if (chance_of_finding(first) < LEAST_LEADING_CHANCE) order[i].key += LEADING_TURNS;
    early += order[i].key < LEADING_TURNS;
  }
  sort_ranked(page->task, order, count, NULL, NULL);
  return early;
}

Entries make_entries(Page *page, bool of_repairs) {
  Task *task = page->task;
  const Findings *findings = &page->inspection.findings;
  int32_t count = (int32_t)(of_repairs ? page->findings.repairs : page->findings.doubts);
  Ranked *chosen = arena_alloc(task, count, sizeof *chosen);
  Ranked *order = arena_alloc(task, count, sizeof *order);
  int32_t *members = arena_alloc(task, count, sizeof *members);
  Entry *entries = arena_alloc(task, count, sizeof *entries);
  Entries sorted = {.items = arena_alloc(task, count, sizeof *entries)};
  if (!task_ok(task)) return sorted;

  int32_t filled = 0;
  for (int32_t i = 0; i < findings->count; i++) {
    if (findings->items[i].is_sure != of_repairs) continue;
    chosen[filled++] = (Ranked){-finding_weight(page, &findings->items[i]), i};
  }
  assert(filled == count);
  sort_ranked(task, chosen, count, NULL, NULL);
  const int32_t *entry_of = choose_entries(page, chosen, count);
  if (!entry_of) return sorted;
  for (int32_t i = 0; i < count; i++) chosen[i].key = entry_of[i];
  sort_ranked(task, chosen, count, NULL, NULL);

  for (int32_t i = 0; i < count && task_tick(task, 8); i++) {
    if (i == 0 || chosen[i].key != chosen[i - 1].key) {
      order[sorted.count] = (Ranked){0, sorted.count};
      entries[sorted.count++] = (Entry){members + i, .is_row = chosen[i].key >= count};
    }
    members[i] = chosen[i].row;
    entries[sorted.count - 1].count++;
    order[sorted.count - 1].key -= finding_weight(page, &findings->items[members[i]]);
  }
  sort_ranked(task, order, sorted.count, NULL, NULL);
  sorted.leading = take_turns(page, entries, order, sorted.count);
  if (!task_ok(task)) return (Entries){0};
  for (int32_t i = 0; i < sorted.count; i++) sorted.items[i] = entries[order[i].row];
  return sorted;
}
