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

// Rounds to hundredths of the interquartile range, but to no fewer than three digits. Money that is
// not whole has its cents, and large numbers have their thousands grouped.
static Label estimate_digits(const ColumnEvidence *found, double x) {
  double needed = ceil(log10(fabs(x) / (found->summary.q3 - found->summary.q1))) + 2;
  int digits = isfinite(needed) ? (int)min_real(max_real(needed, 3), DBL_DIG) : 3;
  int whole_digits = fabs(x) >= 1 && fabs(x) < 1e15 ? (int)log10(fabs(x)) + 1 : 0;
  Label label;
  if (whole_digits >= 5 && digits <= whole_digits) {
    double step = decimal_value(1, whole_digits - digits);
    label = count_label((int64_t)(round(x / step) * step));
  } else if (found->column->notation.unit.kind == UNIT_CURRENCY && whole_digits > 0 &&
             digits > whole_digits) {
    sqlite3_snprintf(sizeof label.text, label.text, "%.2f", x);
  } else {
    DecimalText text = decimal_text_rounded(x, (int)max_int(digits, whole_digits));
    label = label_of(text.text, (int64_t)strlen(text.text));
  }
  return label;
}

Label estimate_label(const ColumnEvidence *found, double x) {
  if (!isfinite(x)) return label_of_number(x);
  const Unit *unit = &found->column->notation.unit;
  Label number = estimate_digits(found, x);
  Label label;
  if (unit->kind == UNIT_CURRENCY && unit_implies_decimal_point(unit) && x >= 0) {
    sqlite3_snprintf(sizeof label.text, label.text, "%s%s", unit->text, number.text);
  } else {
    const char *space = unit->kind == UNIT_NONE || unit->kind == UNIT_PERCENT ? "" : " ";
    sqlite3_snprintf(sizeof label.text, label.text, "%s%s%s", number.text, space, unit->text);
  }
  return label;
}
