// The repairs, the doubts and the rare rows, as cards that show the rest of the row.
#include "report/page.h"
#include "sql/statement.h"

#include <stdlib.h>

enum { OPEN_CARDS = 10, MOST_CARDS = 200, MOST_ROWS_NAMED = 8 };
enum { WIDEST_WHOLE_ROW = 24, LEADING_COLUMNS = 8, NEIGHBORING_COLUMNS = 6 };

static const Finding *finding_of(const Page *page, const Entry *entry, int32_t position) {
  assert(position < entry->count);
  return &page->inspection.findings.items[entry->findings[position]];
}

// Of a wide row: the first columns, which tend to name it, and those around the one in question.
static void write_row_cells(Page *page, int32_t row, int in_question) {
  const ColumnSet *all = &page->data.roles[0];
  int index = in_question < 0 ? 0 : checked_column(page, in_question)->index;
  int left_out = 0;
  write_html(page, "<dl><div class=\"row\">@</div>", row_label(page, row).text);
  CellCursor cursor = {0};
  for (int i = 0; i < all->count; i++) {
    const Column *column = all->columns[i];
    bool is_near = abs(column->index - index) <= NEIGHBORING_COLUMNS;
    if (all->count > WIDEST_WHOLE_ROW && i >= LEADING_COLUMNS && !is_near) {
      left_out++;
      continue;
    }
    write_html(page, "<div><dt>@</dt><dd>@</dd></div>", column->name,
               short_label(column_cell(column, row, &cursor)).text);
  }
  if (left_out > 0) {
    write_html(page, "<div><dt>and</dt><dd>@</dd></div>", counted(left_out, "more column").text);
  }
  write_html(page, "</dl>");
}

static bool has_suggestion(const Finding *finding) {
  return finding->is_sure || finding->suggestion.type != SQLITE_NULL;
}

static void write_finding(Page *page, const Finding *finding) {
  write_html(page, "<div class=\"finding\"><p>");
  if (finding->column == EVERY_COLUMN) {
    write_html(page, "The whole row");
  } else if (finding->row == EVERY_ROW) {
    write_html(page, "The whole column <b>@</b>", checked_column(page, finding->column)->name);
  } else {
    write_html(page, "<b>@</b> <mark>@</mark>", checked_column(page, finding->column)->name,
               short_label(finding_value(page, finding)).text);
  }
  if (has_suggestion(finding)) {
    write_html(page, " @ <ins>@</ins>", finding->is_sure ? "becomes" : "may be",
               short_label(finding->suggestion).text);
  }
  if (!finding->is_sure && finding->confidence != UNKNOWN_CONFIDENCE) {
    int64_t percent = llround(100 * finding->confidence);
    if (finding->confidence < 1) percent = min_int(percent, 99);
    write_html(page, " <span class=\"aside\">@% likely wrong</span>", count_label(percent).text);
  }
  write_html(page, "</p><p class=\"reason\">@</p></div>", finding->reason);
}

static void write_other_rows(Page *page, const Entry *entry) {
  const Finding *first = finding_of(page, entry, 0);
  int32_t named = (int32_t)min_int(entry->count - 1, MOST_ROWS_NAMED);
  write_html(page, "<p class=\"others\">Likewise in <b>@</b>",
             counted(entry->count - 1, "more row").text);
  for (int32_t i = 1; i <= named; i++) {
    const Finding *other = finding_of(page, entry, i);
    write_html(page, "@ <span class=\"row\">@</span>", i == 1 ? ":" : ",",
               row_label(page, other->row).text);
    if (has_suggestion(other) && !cells_identical(other->suggestion, first->suggestion)) {
      write_html(page, " <ins>@</ins>", short_label(other->suggestion).text);
    }
  }
  write_html(page, "@</p>", named < entry->count - 1 ? ", \xE2\x80\xA6" : "");
}

static void write_card(Page *page, const Entry *entry) {
  const Finding *first = finding_of(page, entry, 0);
  write_html(page, "<div class=\"card\">");
  for (int32_t i = 0; i < (entry->is_row ? entry->count : 1); i++) {
    write_finding(page, finding_of(page, entry, i));
  }
  if (first->row != EVERY_ROW) write_row_cells(page, first->row, first->column);
  if (!entry->is_row && entry->count > 1) write_other_rows(page, entry);
  write_html(page, "</div>\n");
}

static int64_t count_findings_from(Entries entries, int32_t first) {
  int64_t count = 0;
  for (int32_t i = first; i < entries.count; i++) count += entries.items[i].count;
  return count;
}

static void write_cards(Page *page, Entries entries, const char *id, const char *heading) {
  if (entries.count == 0) return;
  int64_t open = min_int(max_int(entries.leading, 1), OPEN_CARDS);
  write_html(page, "<section id=\"@\"><h2>@</h2>\n", id, heading);
  for (int32_t i = 0; i < min_int(entries.count, MOST_CARDS); i++) {
    if (i == open) {
      write_html(page, "<details><summary>@</summary>\n",
                 counted(count_findings_from(entries, i), "more finding").text);
    }
    write_card(page, &entries.items[i]);
  }
  if (entries.count > MOST_CARDS) {
    write_html(page, "<p class=\"aside\">The <a href=\"#sql\">SQL</a> lists the other @.</p>\n",
               count_label(count_findings_from(entries, MOST_CARDS)).text);
  }
  if (entries.count > open) write_html(page, "</details>");
  write_html(page, "</section>\n");
}

void write_repairs_and_doubts(Page *page) {
  write_cards(page, make_entries(page, true), "repairs",
              page->has_plan ? "What is changed" : "What can be repaired");
  write_cards(page, make_entries(page, false), "doubts",
              page->has_plan ? "What is left for a decision" : "What needs a decision");
}

void write_rare_rows(Page *page) {
  Task *task = page->task;
  int wanted = (int)argument_number(task, page->arguments, "rare_rows"), shown = 0;
  if (wanted == 0) return;
  bool *is_listed = arena_alloc_zeroed(task, page->data.rows, sizeof *is_listed);
  if (!is_listed) return;
  const Findings *findings = &page->inspection.findings;
  for (int64_t i = 0; i < findings->count; i++) {
    if (findings->items[i].row != EVERY_ROW) is_listed[findings->items[i].row] = true;
  }
  char *call = query_text(page, QUERY_RARE_ROWS);
  sqlite3_stmt *rare = statement_prepare(
      task, "SELECT row_id, top_column, top_value FROM %s ORDER BY score / score_cutoff DESC",
      call);
  write_html(page, "<section id=\"rare\"><h2>Rare rows</h2>\n<p>No other rows are much like these. "
                   "That does not make them wrong.</p>\n");
  while (shown < wanted && statement_step(task, rare)) {
    int32_t row = row_with_id(page, statement_cell(task, rare, 0));
    if (row == NO_ENTRY || is_listed[row]) continue;
    const char *name = statement_text(task, rare, 1);
    write_html(page, "<div class=\"card\"><p><b>@</b> <mark>@</mark> sets it most apart.</p>", name,
               short_label(statement_cell(task, rare, 2)).text);
    write_row_cells(page, row, checked_column_named(page, name));
    write_html(page, "</div>\n");
    shown++;
  }
  write_html(page, shown > 0 ? "</section>\n" : "<p>There are none.</p></section>\n");
  sqlite3_finalize(rare);
  sqlite3_free(call);
}
