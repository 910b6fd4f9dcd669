#include "report/page.h"

#include <stdarg.h>

void write_html(Page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (const char *hole; (hole = strchr(format, '@')); format = hole + 1) {
    const char *text = va_arg(arguments, const char *);
    sqlite3_str_append(page->html, format, (int)(hole - format));
    if (text) append_markup_text(page->html, text, (int64_t)strlen(text));
  }
  sqlite3_str_appendall(page->html, format);
  va_end(arguments);
}

Label count_label(int64_t count) {
  Label label;
  sqlite3_snprintf(sizeof label.text, label.text, "%,lld", (long long)count);
  return label;
}

Label counted(int64_t count, const char *noun) {
  Label label;
  sqlite3_snprintf(sizeof label.text, label.text, "%s %s%s", count_label(count).text, noun,
                   count == 1 ? "" : "s");
  return label;
}

Label row_label(const Page *page, int32_t row) {
  const Dataset *data = &page->data;
  const char *key = data->key.count == 1 ? data->source.columns[data->key.columns[0]].name : "row";
  if (sqlite3_stricmp(key, "rowid") == 0) key = "row";
  Label label;
  sqlite3_snprintf(sizeof label.text, label.text, "%s %s", key, dataset_row_name(data, row).text);
  return label;
}

Label short_label(Cell cell) {
  enum { LONGEST_CELL = 48 };
  if (cell.type == SQLITE_NULL || (cell.type == SQLITE_TEXT && cell.length == 0)) {
    return (Label){"(blank)"};
  }
  return label_shortened(cell_label(cell).text, LONGEST_CELL, terminal_width);
}
