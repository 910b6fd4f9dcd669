#include "tables/coefficient_table.h"

#include "stats/distributions.h"

// The intervals are at 95%.
static const double INTERVAL_P = 0.05;

bool coefficient_table_read(Task *task, DatasetRequest request, CoefficientTable *table) {
  bool is_read = regression_read(task, request, &table->regression);
  table->regression.listing.base.count = 0;
  return is_read;
}

void release_coefficient_table(TableResult *result) {
  CoefficientTable *table = (CoefficientTable *)result;
  sqlite3_free(table->rows);
  release_regression(result);
}

CoefficientRow *coefficient_table_add(CoefficientTable *table, const RegressionData *data,
                                      int32_t group) {
  TableResult *base = &table->regression.listing.base;
  int width = data->terms.width;
  CoefficientRow *rows =
      task_reserve(data->task, table->rows, &table->capacity, base->count + width, sizeof *rows);
  if (!rows) return NULL;
  table->rows = rows;
  CoefficientRow *added = rows + base->count;
  base->count += width;

  TermName names[MAX_PLACES];
  name_terms(data, names);
  for (int place = 0; place < width; place++) {
    added[place] = (CoefficientRow){.group = group,
                                    .name = names[place],
                                    .estimate = NAN,
                                    .std_error = NAN,
                                    .estimate_without = NAN,
                                    .n = data->rows.count,
                                    .r2 = NAN,
                                    .sigma = NAN};
  }
  return added;
}

static const CoefficientRow *coefficient_row(const TableResult *result, int64_t row) {
  return &((const CoefficientTable *)result)->rows[row];
}

Cell get_term_group(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  return group_cell(task, (Listing *)result, coefficient_row(result, row)->group);
}

Cell get_term_name(Task *task, TableResult *result, int64_t row, int variant) {
  (void)variant;
  TermName name = coefficient_row(result, row)->name;
  return table_text(result, term_text(task, (const RegressionResult *)result, name));
}

Cell get_term_figure(Task *task, TableResult *result, int64_t row, int offset) {
  (void)task;
  return real_or_null(*(const double *)((const char *)coefficient_row(result, row) + offset));
}

Cell get_term_n(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return integer_cell(coefficient_row(result, row)->n);
}

// In an exact fit the standard error is 0, and t would only magnify the estimate's rounding error.
static double t_of_term(const CoefficientRow *term) {
  return term->std_error > 0 ? term->estimate / term->std_error : NAN;
}

Cell get_term_t(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  return real_or_null(t_of_term(coefficient_row(result, row)));
}

Cell get_term_p(Task *task, TableResult *result, int64_t row, int variant) {
  (void)task, (void)variant;
  const CoefficientRow *term = coefficient_row(result, row);
  return real_or_null(student_p(t_of_term(term), term->degrees));
}

Cell get_term_bound(Task *task, TableResult *result, int64_t row, int side) {
  (void)task;
  CoefficientTable *table = (CoefficientTable *)result;
  const CoefficientRow *term = coefficient_row(result, row);
  if (isnan(term->std_error)) return NULL_CELL;
  assert(term->degrees > 0);
  if (table->interval_degrees != term->degrees) {
    table->interval_degrees = term->degrees;
    table->interval_t = student_critical_value(INTERVAL_P, term->degrees);
  }
  return real_or_null(term->estimate + side * table->interval_t * term->std_error);
}
