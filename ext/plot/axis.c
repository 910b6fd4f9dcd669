#include "plot/axis.h"

#include "plot/date_ticks.h"
#include "text/decimal.h"

enum { STEPS_PER_DECADE = 3 };

// Ticks need a span that the digits of a date, a whole number or a double can tell apart.
static double least_axis_margin(AxisKind kind) {
  if (kind.is_date) return 0.005;
  return kind.is_whole ? 0.5 : 1e-300;
}

// The room beyond each end of the data: as a rule, 4% of its span.
static double axis_margin(Extent data, AxisKind kind) {
  double magnitude = max_real(fabs(data.low), fabs(data.high));
  double least = least_axis_margin(kind);
  if (data.low == data.high) {
    if (kind.is_date) return AXIS_SECONDS_PER_DAY;
    return max_real(magnitude > 0 ? magnitude / 10 : 1, 2 * least);
  }
  double resolution = magnitude * 1e-13;
  return max_real(extent_half_span(data) * 0.08, max_real(resolution, least));
}

Axis axis_over(Extent data, AxisKind kind, double start, double end) {
  if (extent_is_empty(data)) data = (Extent){0, 1};
  double margin = axis_margin(data, kind);
  Extent extent = {max_real(data.low - margin, -DBL_MAX), min_real(data.high + margin, DBL_MAX)};
  return (Axis){kind, extent, start, end, .scale = (end - start) / extent_half_span(extent)};
}

void axis_start_at_zero(Axis *axis) {
  axis->extent.low = 0;
  axis->scale = (axis->end - axis->start) / extent_half_span(axis->extent);
}

double round_step_times(int step, int64_t multiple) {
  static const int64_t leading_digits[STEPS_PER_DECADE] = {1, 2, 5};
  int exponent = (int)floor((double)step / STEPS_PER_DECADE);
  int64_t digits = multiple * leading_digits[step - STEPS_PER_DECADE * exponent];
  if (digits < 0) return -decimal_value((uint64_t)-digits, exponent);
  return decimal_value((uint64_t)digits, exponent);
}

int round_step_at_least(double size) {
  int step = STEPS_PER_DECADE * (int)floor(log10(size));
  while (round_step_times(step, 1) < size) step++;
  return step;
}

// The label of the tick at `multiple` steps, such as 1500 or, if scientific, 1.5e3.
static Label number_tick_label(int step, int64_t multiple, bool is_scientific) {
  int exponent = 0;
  if (is_scientific && multiple != 0) {
    const double rounding_slack = 1e-12; // log10 of a power of ten may fall just short
    exponent = (int)floor(log10(fabs(round_step_times(step, multiple))) + rounding_slack);
  }
  DecimalText mantissa =
      decimal_text(round_step_times(step - STEPS_PER_DECADE * exponent, multiple));
  Label label;
  sqlite3_snprintf(sizeof label.text, label.text, exponent ? "%se%d" : "%s", mantissa.text,
                   exponent);
  return label;
}

static void number_ticks(Extent extent, int step, Ticks *ticks) {
  double size = round_step_times(step, 1);
  double magnitude = max_real(fabs(extent.low), fabs(extent.high));
  bool has_many_zeros = (magnitude >= 1e7 && size >= 1e5) || magnitude < 1e-4;
  ticks->count = 0;
  for (int64_t multiple = (int64_t)ceil(extent.low / size); ticks->count < MAX_TICKS; multiple++) {
    double value = round_step_times(step, multiple);
    if (value > extent.high) break;
    ticks->at[ticks->count++] =
        (Tick){value, number_tick_label(step, multiple, has_many_zeros), ""};
  }
}

static bool ticks_have_room(const Axis *axis, const Ticks *ticks, TickRoom room) {
  const double date_share = 0.8; // of its width that a date needs, as most ticks have none
  double widest = 0;
  for (int i = 0; i < ticks->count; i++) {
    widest = max_real(widest, text_width(ticks->at[i].label.text, room.measure));
    widest = max_real(widest, text_width(ticks->at[i].date, room.measure) * date_share);
  }
  double needed = room.gap + room.per_width * widest;
  for (int i = 1; i < ticks->count; i++) {
    double previous = axis_position(axis, ticks->at[i - 1].value);
    double position = axis_position(axis, ticks->at[i].value);
    if (fabs(position - previous) < needed) return false;
  }
  return true;
}

// Labels each tick with the name of its row, and drops those that have no row.
static void name_ticks(const RowNames *names, Ticks *ticks) {
  enum { NAME_EMS = 10 };
  int kept = 0;
  for (int i = 0; i < ticks->count; i++) {
    Tick tick = ticks->at[i];
    int64_t row = (int64_t)tick.value - 1;
    if (row < 0 || row >= names->count) continue;
    Label name = names->name_of(names->context, row);
    tick.label = label_shortened(name.text, NAME_EMS, font_width);
    ticks->at[kept++] = tick;
  }
  ticks->count = kept;
}

// The finest step that gives no more than MAX_TICKS.
static int finest_tick_step(const Axis *axis) {
  AxisKind kind = axis->kind;
  double size = extent_half_span(axis->extent) / (MAX_TICKS - 2) * 2;
  if (kind.is_whole) size = max_real(size, kind.is_date ? AXIS_SECONDS_PER_DAY : 1);
  return kind.is_date ? date_step_at_least(size) : round_step_at_least(size);
}

void axis_ticks(const Axis *axis, TickRoom room, Ticks *ticks) {
  for (int step = finest_tick_step(axis);; step++) {
    if (axis->kind.is_date) {
      date_ticks(axis->extent, step, ticks);
    } else {
      number_ticks(axis->extent, step, ticks);
    }
    if (axis->kind.names) name_ticks(axis->kind.names, ticks);
    if (ticks_have_room(axis, ticks, room)) return;
  }
}

Label axis_label(const Axis *axis, double x) {
  enum { USUAL_DIGITS = 6, DIGITS_WITHIN_SPAN = 4 };
  if (axis->kind.is_date) return date_label(x);
  // Values that lie far from zero and close together need more digits to be told apart.
  double digits = DIGITS_WITHIN_SPAN + log10(fabs(x / 2) / extent_half_span(axis->extent));
  if (!isfinite(x) || digits <= USUAL_DIGITS) return label_of_number(x);
  DecimalText text = decimal_text_rounded(x, (int)min_real(ceil(digits), DBL_DECIMAL_DIG));
  return label_of(text.text, (int64_t)strlen(text.text));
}
