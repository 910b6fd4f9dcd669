#include "dataset/column_reader.h"

#include "text/characters.h"

bool unit_is_allowed(const Notation *notation, const Unit *unit) {
  if (!notation->has_settled_unit) return true;
  return unit->kind ? units_equal(unit, &notation->unit) : !unit_changes_scale(&notation->unit);
}

NumberStatus status_in_column(const Notation *notation, Cell cell, const ParsedNumber *parsed) {
  if (is_listed_missing(&notation->missing_values, cell, parsed->number)) return NUMBER_MISSING;
  if (parsed->is_dash && notation->dash_may_be_zero) return NUMBER_UNREADABLE;
  if (parsed->status == NUMBER_MISSING) return NUMBER_MISSING;
  if (notation->mark_is_unknown || !unit_is_allowed(notation, &parsed->unit))
    return NUMBER_UNREADABLE;
  return parsed->status;
}

static void tally_numeral(Tally *tally, Cell text, const ParsedNumber *parsed) {
  if (parsed->has_two_readings) {
    tally->two_readings++;
  } else {
    tally->sure_marks[parsed->mark]++;
  }
  if (parsed->unit.kind) {
    if (tally->with_unit++ == 0) tally->first_unit = parsed->unit;
    tally->units_differ |= !units_equal(&tally->first_unit, &parsed->unit);
  }
  tally->in_parentheses += parsed->in_parentheses;
  const char *numeral = text.bytes + parsed->numeral_start;
  tally->padded += parsed->digits > 1 && numeral[0] == '0' && is_digit(numeral[1]);
  int length = parsed->numeral_end - parsed->numeral_start;
  tally->overlong += !parsed->is_integer && length > 0 && parsed->digits == length;
  tally->places = (int)max_int(tally->places, parsed->places);
  if (parsed->places > 0 && !tally->has_fraction) {
    tally->has_fraction = parsed->number != floor(parsed->number);
  }
  if (text.length != tally->text_width)
    tally->text_width = tally->text_width == 0 ? text.length : -1;
}

static double keep_other_cell(Task *task, Column *column, Cell cell, NumberStatus status) {
  Tally *tally = &column->tally;
  if (cell_has_bytes(cell) && cell.length > LONG_CELL) {
    tally->long_bytes += cell.length;
    if (tally->long_bytes > MOST_LONG_BYTES) cell.length = LONG_CELL;
  }
  cell_log_add(task, &column->stored, cell);
  if (status == NUMBER_MISSING) {
    tally->missing++;
    return value_in_state(STATE_MISSING, 0);
  }
  tally->unreadable++;
  tally->ambiguous += status == NUMBER_AMBIGUOUS;
  return value_in_state(STATE_UNREADABLE, 0);
}

double column_read_cell(Task *task, Column *column, Cell cell) {
  ParsedNumber parsed;
  cell_quantity(cell, column->notation.mark, &parsed);
  NumberStatus status = status_in_column(&column->notation, cell, &parsed);
  if (cell.type == SQLITE_TEXT && (status == NUMBER_OK || status == NUMBER_AMBIGUOUS)) {
    tally_numeral(&column->tally, cell, &parsed);
  }
  column->tally.dashes += parsed.is_dash;
  if (status != NUMBER_OK) return keep_other_cell(task, column, cell, status);
  if (cell.type == SQLITE_TEXT) {
    cell_log_add_numeral(task, &column->stored, cell, &parsed);
  } else {
    column->tally.reals += cell.type == SQLITE_FLOAT;
    cell_log_add(task, &column->stored, cell);
  }
  return parsed.number;
}

double column_read_any_value(Task *task, Column *column, sqlite3_value *value) {
  return column_read_cell(task, column, cell_of(task, value));
}

void column_read_again(Task *task, Column *column, int64_t rows, const int32_t *group_of,
                       const int *group_marks) {
  assert(!column->has_levels && !column->has_times && column->set_aside_count == 0);
  assert((column->notation.mark == MARK_BOTH) == (group_marks != NULL));
  CellLog before = column->stored;
  Notation settled = column->notation;
  int64_t long_bytes = column->tally.long_bytes;
  column->stored = (CellLog){0};
  column->tally = (Tally){0};
  for (int64_t row = 0; row < rows && task_tick(task, 16); row++) {
    if (settled.mark == MARK_BOTH) column->notation.mark = group_marks[group_of[row]];
    column->values[row] =
        column_read_cell(task, column, cell_log_at(&before, row, column->values[row]));
  }
  column->notation = settled;
  column->tally.long_bytes = long_bytes; // those that were cut no longer look long
  cell_log_end(&before);
}

void column_set_aside(Task *task, Column *column, int64_t row, CellState state) {
  assert(state == STATE_CODE || state == STATE_TOTAL);
  assert(column_state(column, row) != STATE_CODE && column_state(column, row) != STATE_TOTAL);
  double number = column->values[row];
  int64_t count = column->set_aside_count;
  if (count == 0 || column->set_aside[count - 1] != number) {
    double *numbers = task_reserve(task, column->set_aside, &column->set_aside_capacity, count + 1,
                                   sizeof number);
    if (!numbers) return;
    column->set_aside = numbers;
    numbers[column->set_aside_count++] = number;
  }
  column->values[row] = value_in_state(state, (uint32_t)column->set_aside_count - 1);
  column->tally.missing -= is_missing(number);
  column->tally.unreadable -= is_unreadable(number);
  column->tally.codes += state == STATE_CODE;
  column->tally.totals += state == STATE_TOTAL;
}

void column_end(Column *column) {
  sqlite3_free(column->values);
  sqlite3_free(column->set_aside);
  missing_values_end(&column->notation.missing_values);
  cell_set_end(&column->levels);
  cell_log_end(&column->stored);
}
