#include "report/page.h"

#include "text/decimal.h"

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
  const Dataset *data = &page->evidence->data;
  const char *key = data->key.count == 1 ? data->source.columns[data->key.columns[0]].name : "row";
  if (sqlite3_stricmp(key, "rowid") == 0) key = "row";
  Label label;
  sqlite3_snprintf(sizeof label.text, label.text, "%s %s", key, dataset_row_name(data, row).text);
  return label;
}

Label stored_label(const Column *column, int32_t row) {
  enum { LONGEST_CELL = 48 };
  return label_shortened(cell_label(column_cell(column, row)).text, LONGEST_CELL, terminal_width);
}

// Enough to tell apart hundredths of the interquartile range, and at least three. Money that is not
// whole has its cents.
static int digits_of_estimate(const ColumnEvidence *found, double x) {
  double digits = ceil(log10(fabs(x) / (found->summary.q3 - found->summary.q1))) + 2;
  digits = isfinite(digits) ? max_real(digits, 3) : 3;
  double whole_digits = fabs(x) >= 1 && fabs(x) < 1e15 ? floor(log10(fabs(x))) + 1 : 0;
  bool has_cents = found->column->notation.unit.kind == UNIT_CURRENCY && digits > whole_digits;
  return (int)min_real(max_real(digits, whole_digits + 2 * has_cents), DBL_DIG);
}

Label estimate_label(const ColumnEvidence *found, double x) {
  if (!isfinite(x)) return label_of_number(x);
  const Unit *unit = &found->column->notation.unit;
  DecimalText number = decimal_text_rounded(x, digits_of_estimate(found, x));
  const char *point = strchr(number.text, '.');
  const char *cents = unit->kind == UNIT_CURRENCY && point && strlen(point) == 2 ? "0" : "";
  Label label;
  if (unit->kind == UNIT_CURRENCY && unit_implies_decimal_point(unit) && x >= 0) {
    sqlite3_snprintf(sizeof label.text, label.text, "%s%s%s", unit->text, number.text, cents);
  } else {
    const char *space = unit->kind == UNIT_NONE || unit->kind == UNIT_PERCENT ? "" : " ";
    sqlite3_snprintf(sizeof label.text, label.text, "%s%s%s%s", number.text, cents, space,
                     unit->text);
  }
  return label;
}
