#include "plot/axis.h"

#include "text/decimal.h"

enum { STEPS_PER_DECADE = 3 };

// Ticks need a span that the digits of a date, a whole number or a double can tell apart.
static double least_axis_margin(AxisKind kind) {
  if (kind.is_date) return 0.005;
  if (kind.is_log) return 1e-9;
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
  axis->extent.low = axis->kind.is_log ? log10(0.6) : 0;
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

// Ticks on every `stride`-th round step: 1 gives 1, 2, 5, 10, and 3 gives the powers of ten. False
// if they are too many.
static bool log_ticks(Extent logs, int stride, Ticks *ticks) {
  bool has_many_zeros = logs.high >= 7 || logs.low < -5;
  int first = stride * (int)floor(STEPS_PER_DECADE * floor(logs.low) / stride);
  ticks->count = 0;
  for (int step = first; step <= STEPS_PER_DECADE * ceil(logs.high); step += stride) {
    double value = round_step_times(step, 1);
    if (log10(value) < logs.low || log10(value) > logs.high) continue;
    if (ticks->count == MAX_TICKS) return false;
    ticks->at[ticks->count++] = (Tick){value, number_tick_label(step, 1, has_many_zeros), ""};
  }
  return true;
}

// The finest step that gives no more than MAX_TICKS over an extent of values.
static int finest_tick_step(AxisKind kind, Extent values) {
  double size = extent_half_span(values) / (MAX_TICKS - 2) * 2;
  if (kind.is_whole) size = max_real(size, kind.is_date ? AXIS_SECONDS_PER_DAY : 1);
  return kind.is_date ? date_step_at_least(size) : round_step_at_least(size);
}

static bool finish_ticks(const Axis *axis, TickRoom room, Ticks *ticks) {
  if (axis->kind.names) name_ticks(axis->kind.names, ticks);
  return ticks_have_room(axis, ticks, room);
}

static void evenly_spaced_ticks(const Axis *axis, Extent values, TickRoom room, Ticks *ticks) {
  for (int step = finest_tick_step(axis->kind, values);; step++) {
    if (axis->kind.is_date) {
      date_ticks(values, step, ticks);
    } else {
      number_ticks(values, step, ticks);
    }
    if (finish_ticks(axis, room, ticks)) return;
  }
}

void axis_ticks(const Axis *axis, TickRoom room, Ticks *ticks) {
  const double largest_exponent = 290; // past which a step could overflow or vanish
  Extent extent = axis->extent;
  if (!axis->kind.is_log) {
    evenly_spaced_ticks(axis, extent, room, ticks);
  } else if (extent.high - extent.low < 1 && fabs(extent.low) < largest_exponent) {
    evenly_spaced_ticks(axis, (Extent){pow(10, extent.low), pow(10, extent.high)}, room, ticks);
  } else {
    int stride = 1;
    for (int step = 0; !log_ticks(extent, stride, ticks) || !finish_ticks(axis, room, ticks);
         step++) {
      stride = STEPS_PER_DECADE * (int)round_step_times(step, 1);
    }
  }
}

Label axis_label(const Axis *axis, double x) {
  enum { USUAL_DIGITS = 6, DIGITS_WITHIN_SPAN = 4 };
  if (axis->kind.is_date) return date_label(x);
  if (axis->kind.is_log) return label_of_number(x);
  // Values that lie far from zero and close together need more digits to be told apart.
  double digits = DIGITS_WITHIN_SPAN + log10(fabs(x / 2) / extent_half_span(axis->extent));
  if (!isfinite(x) || digits <= USUAL_DIGITS) return label_of_number(x);
  DecimalText text = decimal_text_rounded(x, (int)min_real(ceil(digits), DBL_DECIMAL_DIG));
  return label_of(text.text, (int64_t)strlen(text.text));
}
