#include "repair/replacement.h"

#include "dataset/column_lists.h"

static bool is_number_cell(Cell cell) {
  return cell.type == SQLITE_INTEGER || cell.type == SQLITE_FLOAT;
}

// What the column's text cells show, one after another.
typedef struct {
  bool has_positive, has_negative;
  int fewest_places;
} StyleSurvey;

static void survey_numeral(NumberStyle *style, StyleSurvey *survey, Cell cell,
                           const ParsedNumber *parsed, const Unit *unit) {
  if (parsed->separator) style->separator = parsed->separator;
  style->in_lakhs |= parsed->in_lakhs;
  survey->fewest_places =
      (int)min_int(survey->fewest_places, parsed->has_exponent ? 0 : parsed->places);
  if (!units_equal(&parsed->unit, unit) || parsed->digits == 0) return;
  if (parsed->number > 0 && !survey->has_positive) {
    survey->has_positive = read_affixes(cell.bytes, cell.length, parsed, &style->positive);
  } else if (parsed->number < 0 && !survey->has_negative) {
    survey->has_negative = read_affixes(cell.bytes, cell.length, parsed, &style->negative);
  }
}

// Where the column has no number of one sign, those of the other show its unit.
static void complete_affixes(NumberStyle *style, const StyleSurvey *survey, const Unit *unit) {
  if (!survey->has_positive) {
    bool stands_before = unit->kind && strstr(style->negative.before, unit->text);
    sqlite3_snprintf(LONGEST_AFFIX, stands_before ? style->positive.before : style->positive.after,
                     "%s", unit->text);
  }
  if (!survey->has_negative) {
    style->negative = style->positive;
    const char *before = style->positive.before;
    const char *plus = strchr(before, '+');
    int kept = plus ? (int)(plus - before) : (int)strlen(before);
    sqlite3_snprintf(LONGEST_AFFIX, style->negative.before, "-%.*s%s", kept, before,
                     plus ? plus + 1 : "");
  }
}

// `overwritten` counts, by decimal mark, the cells that show one and that the plan replaces.
static void protect_mark(ColumnForm *form, const Column *column, const int64_t *overwritten) {
  const Tally *tally = &column->tally;
  int mark = column->notation.mark;
  if (mark != MARK_POINT && mark != MARK_COMMA) return;
  int64_t of_other_mark = column->notation.has_both_marks ? tally->unreadable : 0; // at most
  form->may_lose_mark =
      overwritten[mark] > 0 && tally->sure_marks[mark] - overwritten[mark] <= of_other_mark;
  if (!form->may_lose_mark) return;
  form->style.allows_two_readings = false;
  // With nothing to show it, a point is assumed only among cells that are all like 1.460.
  bool is_assumed = mark == MARK_POINT && !form->style.separator && form->style.places > 0;
  form->needs_mark = tally->two_readings > 0 && !is_assumed;
  if (form->needs_mark) form->style.places = (int)max_int(form->style.places, 1);
}

static ColumnForm form_of_column(Task *task, const Column *column, int64_t rows) {
  const Tally *tally = &column->tally;
  int mark = column->notation.mark;
  int64_t sure_cells = tally->sure_marks[MARK_POINT] + tally->sure_marks[MARK_COMMA];
  int64_t numbers = rows - tally->missing - tally->unreadable;
  ColumnForm form = {.has_reals = tally->reals > 0, .least = INFINITY, .greatest = -INFINITY};
  form.has_both_marks = column->notation.has_both_marks;
  form.has_text_numbers = tally->text_width != 0 || column->notation.mark_is_unknown;
  form.has_unit = column->notation.unit.kind &&
                  (2 * tally->with_unit > numbers || column->notation.mark_is_unknown);
  form.mark_is_assumed =
      column->notation.mark_is_unknown || (tally->two_readings > 0 && sure_cells == 0);

  Unit unit = form.has_unit ? column->notation.unit : (Unit){"", UNIT_NONE};
  StyleSurvey survey = {.fewest_places = tally->places};
  CellCursor cursor = {0};
  for (int64_t row = 0; form.has_text_numbers && row < rows && task_tick(task, 16); row++) {
    double x = column->values[row];
    form.least = min_real(x, form.least);
    form.greatest = max_real(x, form.greatest);
    Cell cell = column_cell(column, row, &cursor);
    if (cell.type != SQLITE_TEXT || (isnan(x) && !column->notation.mark_is_unknown)) continue;
    ParsedNumber parsed;
    cell_quantity(cell, mark == MARK_COMMA ? MARK_COMMA : MARK_POINT, &parsed);
    if (parsed.status == NUMBER_OK) survey_numeral(&form.style, &survey, cell, &parsed, &unit);
  }
  complete_affixes(&form.style, &survey, &unit);
  form.style.mark = mark;
  form.style.places = survey.fewest_places;
  form.style.allows_two_readings = tally->two_readings > 0 || survey.fewest_places == 3;
  return form;
}

bool read_table_columns(Plan *plan, sqlite3_value *source, ColumnList columns, const int *marks,
                        Dataset *data) {
  static const Option source_only[] = {SOURCE_ARGUMENT};
  Arguments arguments = {source_only, 1, {source}};
  Role role = {"the columns", .chosen = columns, .takes_dates = true, .is_lenient = true};
  DatasetRequest request = {&arguments, .roles = {role}, .marks = marks, .keeps_codes = true,
                            .keeps_totals = true};
  return columns.count > 0 && task_ok(plan->task) && dataset_read(plan->task, &request, data);
}

// What a plan does to one column.
typedef struct {
  bool needs_form;
  int64_t overwritten[MARK_BOTH]; // see protect_mark()
} ColumnChanges;

static void note_change(Plan *plan, int32_t entry, ColumnChanges *changes) {
  Cell value = plan_value(plan, entry);
  if (is_number_cell(value)) return;
  ParsedNumber parsed;
  cell_quantity(value, MARK_ANY, &parsed);
  bool shows_mark = parsed.status == NUMBER_OK && parsed.mark && !parsed.has_two_readings;
  if (shows_mark) changes->overwritten[parsed.mark]++;
  changes->needs_form |= shows_mark || is_number_cell(plan_replacement(plan, entry));
}

ColumnForm *read_column_forms(Plan *plan, sqlite3_value *source) {
  Task *task = plan->task;
  int count = plan->table->count + 1;
  ColumnForm *forms = arena_alloc_zeroed(task, count, sizeof *forms);
  ColumnChanges *changes = arena_alloc_zeroed(task, count, sizeof *changes);
  for (int32_t entry = 0; entry < plan->count && task_tick(task, 32); entry++)
    note_change(plan, entry, &changes[plan->column_of[entry]]);
  ColumnList needed = {0};
  for (int column = 0; column < count && task_ok(task); column++) {
    if (changes[column].needs_form) column_list_add(task, &needed, column);
  }
  Dataset data = {0};
  bool is_read = read_table_columns(plan, source, needed, plan->marks, &data);
  for (int i = 0; is_read && i < needed.count; i++) {
    const Column *column = data.roles[0].columns[i];
    ColumnForm *form = &forms[column->index];
    *form = form_of_column(task, column, data.rows);
    form->has_both_marks &= plan->has_groups;
    form->mark_is_assumed &= plan->marks[column->index] == MARK_ANY;
    protect_mark(form, column, changes[column->index].overwritten);
  }
  dataset_end(&data);
  sqlite3_free(needed.columns);
  return forms;
}

static bool mark_is_safe(const ColumnForm *form, Cell value, double replacement) {
  if (form->mark_is_assumed) return replacement >= form->least && replacement <= form->greatest;
  if (!form->has_both_marks) return true;
  ParsedNumber old;
  cell_quantity(value, MARK_ANY, &old);
  return old.mark == form->style.mark && !old.has_two_readings;
}

Cell form_of_replacement(Plan *plan, const ColumnForm *forms, int32_t entry, StyledNumber *text) {
  Cell value = plan_value(plan, entry), replacement = plan_replacement(plan, entry);
  if (!is_number_cell(replacement)) return replacement;
  if (is_number_cell(value))
    return value.type == SQLITE_INTEGER ? cell_as_whole(replacement) : replacement;

  const ColumnForm *form = &forms[plan->column_of[entry]];
  Affinity affinity = plan->table->columns[plan->column_of[entry]].affinity;
  // A numeric affinity would take the text 1.280 for 1.28, whatever the column means by it. Text
  // that shows the mark is safe.
  bool as_text = affinity == AFFINITY_TEXT || form->needs_mark ||
                 (affinity == AFFINITY_NONE ? form->has_text_numbers : form->has_unit);
  if (!as_text) return form->has_reals ? replacement : cell_as_whole(replacement);
  NumberStyle style = form->style;
  if (!mark_is_safe(form, value, cell_number(replacement, MARK_ANY).number)) style.mark = MARK_BOTH;
  style_number(&style, cell_text(replacement).text, text);
  return text_cell(text->text);
}

bool holds_replacement(Cell held, Cell replacement) {
  if (cells_identical(held, replacement)) return true;
  // A numeric affinity turns text into a number.
  ParsedNumber given = cell_number(replacement, MARK_ANY);
  if (replacement.type == SQLITE_TEXT) return is_number_cell(held) && is_same_number(&given, held);
  for (int mark = MARK_POINT; mark <= MARK_COMMA; mark++) {
    ParsedNumber parsed;
    cell_quantity(held, mark, &parsed);
    if (is_same_number(&parsed, replacement)) return true;
  }
  return false;
}
