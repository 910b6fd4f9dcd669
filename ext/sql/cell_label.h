// A cell as a plot or the report shows it.
#ifndef OUTLIER_SQL_CELL_LABEL_H
#define OUTLIER_SQL_CELL_LABEL_H

#include "plot/text.h"
#include "sql/cell.h"

static inline Label cell_label(Cell cell) {
  if (cell.type == SQLITE_TEXT) return label_of(cell.bytes, cell.length);
  if (cell.type == SQLITE_FLOAT && isinf(cell.real)) return label_of_number(cell.real);
  CellText literal = cell_text(cell);
  return label_of(literal.text, (int64_t)strlen(literal.text));
}

#endif
