#include "checks/finding.h"

#include "base/utf8.h"
#include "stats/order/ranking.h"

#include <stdarg.h>
#include <stdlib.h>

const char *cause_name(Cause cause) {
  static const char *const names[CAUSE_COUNT] = {[CAUSE_UNREADABLE] = "unreadable",
                                                 [CAUSE_AMBIGUOUS] = "ambiguous",
                                                 [CAUSE_EXTREME] = "extreme",
                                                 [CAUSE_SURPRISE] = "surprise",
                                                 [CAUSE_MISSING_CODE] = "missing_code",
                                                 [CAUSE_SCALE] = "scale",
                                                 [CAUSE_SIGN] = "sign",
                                                 [CAUSE_UNIT] = "unit",
                                                 [CAUSE_DIGITS] = "digits",
                                                 [CAUSE_SWAP] = "swap",
                                                 [CAUSE_RULE] = "rule",
                                                 [CAUSE_SPELLING] = "spelling",
                                                 [CAUSE_DEPENDENCY] = "dependency",
                                                 [CAUSE_FORMAT] = "format",
                                                 [CAUSE_DUPLICATE] = "duplicate",
                                                 [CAUSE_MISSING] = "missing"};
  return names[cause];
}

static Cell keep_cell(Task *task, Findings *findings, Cell cell) {
  if (!cell_has_bytes(cell)) return cell.type ? cell : NULL_CELL;
  findings->texts.width = 1;
  int32_t entry = cell_set_add(task, &findings->texts, &cell);
  return entry == NO_ENTRY ? NULL_CELL : *cell_set_tuple(&findings->texts, entry);
}

// A reason quotes names and cells, which may hold any bytes.
static const char *keep_reason(Task *task, Findings *findings, const char *reason) {
  sqlite3_str *printable = sqlite3_str_new(NULL);
  utf8_append_printable(printable, reason, (int64_t)strlen(reason));
  char *text = task_finish_text(task, printable);
  const char *kept = text ? keep_cell(task, findings, text_cell(text)).bytes : NULL;
  sqlite3_free(text);
  return kept;
}

void add_finding(Task *task, Findings *findings, Finding finding, const char *reason, ...) {
  assert(finding.confidence > 0 && finding.confidence <= 1);
  va_list arguments;
  va_start(arguments, reason);
  char *sentence = task_require(task, sqlite3_vmprintf(reason, arguments));
  va_end(arguments);
  if (!sentence) return;
  finding.reason = keep_reason(task, findings, sentence);
  sqlite3_free(sentence);
  finding.suggestion = keep_cell(task, findings, finding.suggestion);
  if (!task_tick(task, 64)) return;
  Finding *items =
      task_reserve(task, findings->items, &findings->capacity, findings->count + 1, sizeof finding);
  if (!items) return;
  findings->items = items;
  items[findings->count++] = finding;
}

static bool goes_before(void *context, int32_t first, int32_t second) {
  const Finding *a = (const Finding *)context + first, *b = (const Finding *)context + second;
  if (a->column != b->column) return a->column < b->column;
  if (a->is_sure != b->is_sure) return a->is_sure;
  return a->confidence != b->confidence ? a->confidence > b->confidence : first < second;
}

void merge_findings(Task *task, Findings *findings) {
  ArenaMark mark = arena_mark(task);
  Ranked *order = arena_alloc(task, findings->count, sizeof *order);
  Finding *merged = task_alloc(task, findings->count, sizeof *merged);
  if (merged) {
    for (int32_t i = 0; i < findings->count; i++) order[i] = (Ranked){findings->items[i].row, i};
    sort_ranked(task, order, findings->count, goes_before, findings->items);
    int64_t count = 0;
    for (int64_t i = 0; i < findings->count && task_tick(task, 4); i++) {
      const Finding *next = &findings->items[order[i].row];
      bool is_repeat = count > 0 && merged[count - 1].row == next->row &&
                       merged[count - 1].column == next->column;
      if (!is_repeat) merged[count++] = *next;
    }
    sqlite3_free(findings->items);
    findings->items = merged;
    findings->capacity = findings->count;
    findings->count = count;
  }
  arena_release(task, mark);
}

static int compare_places(const void *first, const void *second) {
  const Finding *a = first, *b = second;
  return a->row != b->row ? (a->row > b->row) - (a->row < b->row) : a->column - b->column;
}

const Finding *finding_for_cell(const Findings *findings, int32_t row, int column) {
  Finding wanted = {.row = row, .column = column};
  if (findings->count == 0) return NULL;
  return bsearch(&wanted, findings->items, (size_t)findings->count, sizeof wanted, compare_places);
}

void findings_end(Findings *findings) {
  sqlite3_free(findings->items);
  cell_set_end(&findings->texts);
}
