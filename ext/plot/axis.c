#include "plot/axis.h"

#include "plot/date_ticks.h"
#include "text/decimal.h"

Axis axis_over(Extent data, AxisKind kind, double start, double end) {
  if (extent_is_empty(data)) data = (Extent){0, 1};
  double size = max_real(fabs(data.low), fabs(data.high));
  // Ticks need a span that the digits of a double, and of a date, can tell apart.
  double least = kind.is_date ? 0.005 : kind.is_whole ? 0.5 : 1e-300;
  double margin = max_real((data.high / 2 - data.low / 2) * 0.08, max_real(size * 1e-13, least));
  if (data.low == data.high) {
    margin = kind.is_date ? 86400 : max_real(size > 0 ? size / 10 : 1, 2 * least);
  }
  Extent extent = {max_real(data.low - margin, -DBL_MAX), min_real(data.high + margin, DBL_MAX)};
  return (Axis){kind, extent, start, end, (end - start) / (extent.high / 2 - extent.low / 2)};
}

void axis_start_at_zero(Axis *axis) {
  axis->extent.low = 0;
  axis->per_half = (axis->end - axis->start) / (axis->extent.high / 2);
}

static int power_of_step(int step) { return (int)floor(step / 3.0); }

double round_step_times(int step, int64_t multiple) {
  static const int64_t leading[] = {1, 2, 5};
  int64_t digits = multiple * leading[step - 3 * power_of_step(step)];
  double size = decimal_value((uint64_t)(digits < 0 ? -digits : digits), power_of_step(step));
  return digits < 0 ? -size : size;
}

int round_step_at_least(double size) {
  int step = 3 * (int)floor(log10(size));
  while (round_step_times(step, 1) < size) step++;
  return step;
}

static void number_ticks(Extent extent, int step, Ticks *ticks) {
  double size = round_step_times(step, 1), largest = max_real(fabs(extent.low), fabs(extent.high));
  bool scientific = (largest >= 1e7 && size >= 1e5) || largest < 1e-4;
  ticks->count = 0;
  for (int64_t i = (int64_t)ceil(extent.low / size); ticks->count < MAX_TICKS; i++) {
    double value = round_step_times(step, i);
    if (!(value <= extent.high)) break;
    int exponent = scientific && i ? (int)floor(log10(fabs(value)) + 1e-12) : 0;
    ticks->at[ticks->count].value = value;
    ticks->at[ticks->count].date[0] = 0;
    sqlite3_snprintf(sizeof ticks->at->label.text, ticks->at[ticks->count++].label.text,
                     exponent ? "%se%d" : "%s",
                     decimal_text(round_step_times(step - 3 * exponent, i)).text, exponent);
  }
}

static bool ticks_have_room(const Axis *axis, const Ticks *ticks, TickRoom room) {
  double widest = 0;
  for (int i = 0; i < ticks->count; i++) {
    widest = max_real(widest, text_width(ticks->at[i].label.text, room.measure));
    widest = max_real(widest, text_width(ticks->at[i].date, room.measure) * 0.8);
  }
  for (int i = 1; i < ticks->count; i++) {
    double apart =
        axis_position(axis, ticks->at[i].value) - axis_position(axis, ticks->at[i - 1].value);
    if (fabs(apart) < room.gap + room.per_width * widest) return false;
  }
  return true;
}

static void name_ticks(const RowNames *names, Ticks *ticks) {
  int kept = 0;
  for (int i = 0; i < ticks->count; i++) {
    int64_t row = (int64_t)ticks->at[i].value - 1;
    if (row < 0 || row >= names->count) continue;
    ticks->at[kept] = ticks->at[i];
    ticks->at[kept++].label =
        label_shortened(names->name_of(names->context, row).text, 10, font_width);
  }
  ticks->count = kept;
}

void axis_ticks(Task *task, const Axis *axis, TickRoom room, Ticks *ticks) {
  AxisKind kind = axis->kind;
  double finest = (axis->extent.high / 2 - axis->extent.low / 2) / (MAX_TICKS - 2) * 2;
  if (kind.is_whole) finest = max_real(finest, kind.is_date ? 86400 : 1);
  int step = kind.is_date ? date_step_at_least(finest) : round_step_at_least(finest);
  do {
    if (kind.is_date) {
      date_ticks(task, axis->extent, step++, ticks);
    } else {
      number_ticks(axis->extent, step++, ticks);
    }
    if (kind.names) name_ticks(kind.names, ticks);
  } while (!ticks_have_room(axis, ticks, room));
}

Label axis_label(Task *task, const Axis *axis, double x) {
  if (axis->kind.is_date) return date_label(task, x);
  // Enough digits to tell apart values that lie far from zero and close together.
  double digits = 4 + log10(fabs(x / 2) / (axis->extent.high / 2 - axis->extent.low / 2));
  if (!(digits > 6 && isfinite(x))) return label_of_number(x);
  DecimalText text = decimal_text_rounded(x, (int)min_real(ceil(digits), 17));
  return label_of(text.text, (int64_t)strlen(text.text));
}
