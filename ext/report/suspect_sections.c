// The cells to check and the rare rows, each as a card that shows the rest of its row.
#include "report/page.h"

enum { MOST_ERROR_CARDS = 24, MOST_SURPRISE_CARDS = 8, MOST_CELLS_OF_A_ROW = 20 };

static void write_rest_of_row(Page *page, const Column *shown, int32_t row) {
  const ColumnSet *all = &page->evidence->data.roles[ROLE_WHOLE_ROW];
  int others = 0;
  write_html(page, "<dl>");
  for (int i = 0; i < all->count; i++) {
    const Column *column = all->columns[i];
    if (column == shown || others++ >= MOST_CELLS_OF_A_ROW) continue;
    Label value = stored_label(column, row);
    write_html(page, "<div><dt>@</dt><dd>@</dd></div>", column->name,
               *value.text ? value.text : "(blank)");
  }
  if (others > MOST_CELLS_OF_A_ROW) {
    write_html(page, "<div><dt>and</dt><dd>@</dd></div>",
               counted(others - MOST_CELLS_OF_A_ROW, "more column").text);
  }
  write_html(page, "</dl>");
}

static void write_card(Page *page, const ColumnEvidence *found, const Suspect *suspect,
                       const char *style, const char *reason) {
  write_html(page,
             "<div class=\"card @\"><p><span class=\"row\">@</span> <b>@</b> is <mark>@</mark>",
             style, row_label(page, suspect->row).text, found->column->name,
             stored_label(found->column, suspect->row).text);
  if (!isnan(suspect->expected)) {
    write_html(page, ", expected about <span class=\"expected\">@</span>",
               estimate_label(found, suspect->expected).text);
  }
  write_html(page, " <span class=\"aside\">@</span></p>", reason);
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

// Every list gets the same quota, so that one bad column cannot crowd out the others.
static void write_cards(Page *page, Doubt first, Doubt last, int most) {
  static const char *const reasons[] = {[DOUBT_OUTLIER] = "far from the rest of its column",
                                        [DOUBT_SENTINEL] = "a code for a missing value",
                                        [DOUBT_UNREADABLE] = "not a number",
                                        [DOUBT_IN_TIME] = "out of line for the time",
                                        [DOUBT_IN_ROW] = "surprising for its row"};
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
  int64_t all = count_suspects(evidence, first, last, INT64_MAX);
  if (all == shown) return;
  write_html(page,
             "<p class=\"aside\">These are @ of @. The <a href=\"#sql\">SQL</a> lists all.</p>\n",
             count_label(shown).text, count_label(all).text);
}

void write_cells_to_check(Page *page) {
  const Evidence *evidence = page->evidence;
  if (count_suspects(evidence, DOUBT_OUTLIER, DOUBT_IN_ROW, 1) == 0) return;
  write_html(page, "<section id=\"cells\"><h2>Cells to check</h2>\n");
  write_cards(page, DOUBT_OUTLIER, DOUBT_UNREADABLE, MOST_ERROR_CARDS);
  write_cards(page, DOUBT_IN_TIME, DOUBT_IN_TIME, MOST_SURPRISE_CARDS);
  if (count_suspects(evidence, DOUBT_IN_ROW, DOUBT_IN_ROW, 1) > 0) {
    write_html(page, "<h3 id=\"surprises\">Surprising, but perhaps true</h3>\n");
    write_cards(page, DOUBT_IN_ROW, DOUBT_IN_ROW, MOST_SURPRISE_CARDS);
  }
  write_html(page, "</section>\n");
}

void write_rare_rows(Page *page) {
  const Evidence *evidence = page->evidence;
  const Suspects *rare = &evidence->rare_rows;
  if (rare->count == 0) return;
  write_html(page, "<section id=\"rare\"><h2>Rare rows</h2>\n<p>No other rows are much like these. "
                   "Each is shown with the value that fits the rest of it least.</p>\n");
  for (int i = 0; i < suspects_kept(rare); i++) {
    write_card(page, &evidence->columns[evidence->rare_columns[i]], &rare->worst[i], "doubt", "");
  }
  if (rare->count > KEPT_SUSPECTS) {
    write_html(page, "<p class=\"aside\">These are the rarest @ of @.</p>\n",
               count_label(KEPT_SUSPECTS).text, count_label(rare->count).text);
  }
  write_html(page, "</section>\n");
}
