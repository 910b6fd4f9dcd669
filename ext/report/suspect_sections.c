// The cells to check and the rare rows, each as a card that shows the rest of its row.
#include "report/page.h"

#include <stdlib.h>

enum { MOST_ERROR_CARDS = 24, MOST_SPIKE_CARDS = 8 };
enum { WIDEST_WHOLE_ROW = 24, LEADING_COLUMNS = 8, NEIGHBORING_COLUMNS = 6 };

// Of a wide row: the first columns, which tend to name it, and those around the one in question.
static void write_rest_of_row(Page *page, const Column *shown, int32_t row) {
  const ColumnSet *all = &page->evidence->data.roles[ROLE_WHOLE_ROW];
  int left_out = 0;
  write_html(page, "<dl>");
  for (int i = 0; i < all->count; i++) {
    const Column *column = all->columns[i];
    if (column == shown) continue;
    bool is_near = abs(column->index - shown->index) <= NEIGHBORING_COLUMNS;
    if (all->count > WIDEST_WHOLE_ROW && i >= LEADING_COLUMNS && !is_near) {
      left_out++;
      continue;
    }
    Label value = stored_label(column, row);
    write_html(page, "<div><dt>@</dt><dd>@</dd></div>", column->name,
               *value.text ? value.text : "(blank)");
  }
  if (left_out > 0) {
    write_html(page, "<div><dt>and</dt><dd>@</dd></div>", counted(left_out, "more column").text);
  }
  write_html(page, "</dl>");
}

// `reason` is NULL for a rare row, whose value may well be true.
static void write_card(Page *page, const ColumnEvidence *found, const Suspect *suspect,
                       const char *style, const char *reason) {
  write_html(page,
             "<div class=\"card @\"><p><span class=\"row\">@</span>: <b>@</b> is <mark>@</mark>",
             style, row_label(page, suspect->row).text, found->column->name,
             stored_label(found->column, suspect->row).text);
  if (!isnan(suspect->expected)) {
    write_html(page, ", @ about <span class=\"expected\">@</span>",
               reason ? "expected" : "where otherwise similar rows have",
               estimate_label(found, suspect->expected).text);
  }
  write_html(page, reason ? " <span class=\"aside\">(@)</span></p>" : "</p>", reason);
  write_rest_of_row(page, found->column, suspect->row);
  write_html(page, "</div>\n");
}

// The suspects for the doubts from `first` to `last`, if no list shows more than `quota`.
static int64_t count_suspects(const Evidence *evidence, Doubt first, Doubt last, int64_t quota) {
  int64_t count = 0;
  for (int i = 0; i < evidence->column_count; i++) {
    for (Doubt doubt = first; doubt <= last; doubt++) {
      count += min_int(evidence->columns[i].suspects[doubt].count, quota);
    }
  }
  return count;
}

static void write_share_shown(Page *page, int64_t shown, int64_t all) {
  if (shown == all) return;
  write_html(page,
             "<p class=\"aside\">These are @ of @. The <a href=\"#sql\">SQL</a> lists more.</p>\n",
             count_label(shown).text, count_label(all).text);
}

// Every list gets the same quota, so that one bad column cannot crowd out the others.
static void write_cards(Page *page, Doubt first, Doubt last, int most) {
  static const char *const reasons[] = {[DOUBT_OUTLIER] = "far from the rest of its column",
                                        [DOUBT_SENTINEL] = "a code for a missing value",
                                        [DOUBT_UNREADABLE] = "not a number",
                                        [DOUBT_IN_TIME] = "out of line for the time"};
  const Evidence *evidence = page->evidence;
  int quota = KEPT_SUSPECTS, shown = 0;
  while (quota > 1 && count_suspects(evidence, first, last, quota) > most) quota--;
  for (int place = 0; place < evidence->column_count; place++) {
    const ColumnEvidence *found = column_by_harm(page, place);
    for (Doubt doubt = first; doubt <= last; doubt++) {
      const Suspects *list = &found->suspects[doubt];
      for (int i = 0; i < min_int(list->count, quota) && shown < most; i++, shown++) {
        write_card(page, found, &list->worst[i], doubt < DOUBT_IN_TIME ? "error" : "doubt",
                   reasons[doubt]);
      }
    }
  }
  write_share_shown(page, shown, count_suspects(evidence, first, last, INT64_MAX));
}

// The most surprising cell in any row but these; false if there is none.
static bool next_surprise(const Evidence *evidence, Suspects *shown, const ColumnEvidence **column,
                          const Suspect **worst) {
  *worst = NULL;
  for (int i = 0; i < evidence->column_count; i++) {
    const Suspects *list = &evidence->columns[i].suspects[DOUBT_IN_ROW];
    for (int j = 0; j < suspects_kept(list); j++) {
      const Suspect *suspect = &list->worst[j];
      if (suspect_in_row(shown, suspect->row)) continue;
      if (*worst && suspect->severity <= (*worst)->severity) continue;
      *column = &evidence->columns[i];
      *worst = suspect;
    }
  }
  return *worst != NULL;
}

// One to a row, so that one odd row cannot fill the list.
static void write_surprises(Page *page) {
  Suspects shown = {0};
  const ColumnEvidence *column = NULL;
  const Suspect *worst = NULL;
  while (shown.count < KEPT_SUSPECTS && next_surprise(page->evidence, &shown, &column, &worst)) {
    if (shown.count == 0)
      write_html(page, "<h3 id=\"surprises\">Surprising, but perhaps true</h3>\n");
    write_card(page, column, worst, "doubt", "from the rest of its row");
    suspects_add(&shown, *worst);
  }
  write_share_shown(page, shown.count,
                    count_suspects(page->evidence, DOUBT_IN_ROW, DOUBT_IN_ROW, INT64_MAX));
}

void write_cells_to_check(Page *page) {
  const Evidence *evidence = page->evidence;
  if (count_suspects(evidence, DOUBT_OUTLIER, DOUBT_IN_ROW, 1) == 0) return;
  write_html(page, "<section id=\"cells\"><h2>Cells to check</h2>\n");
  write_cards(page, DOUBT_OUTLIER, DOUBT_UNREADABLE, MOST_ERROR_CARDS);
  write_cards(page, DOUBT_IN_TIME, DOUBT_IN_TIME, MOST_SPIKE_CARDS);
  write_surprises(page);
  write_html(page, "</section>\n");
}

void write_rare_rows(Page *page) {
  const Evidence *evidence = page->evidence;
  const Suspects *rare = &evidence->rare_rows;
  if (rare->count == 0) return;
  write_html(page,
             "<section id=\"rare\"><h2>Rare rows</h2>\n<p>No other rows are much like these. "
             "That does not make them wrong. Each is shown with what most sets it apart.</p>\n");
  for (int i = 0; i < suspects_kept(rare); i++) {
    write_card(page, &evidence->columns[evidence->rare_columns[i]], &rare->worst[i], "doubt", NULL);
  }
  write_share_shown(page, suspects_kept(rare), rare->count);
  write_html(page, "</section>\n");
}
