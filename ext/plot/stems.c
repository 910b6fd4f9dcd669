// An index plot: a stem for each row, the cutoff, and the ids of the rows past it.
#include "plot/marks.h"
#include "plot/plots.h"

#include <stdlib.h>

enum { STEM_COLUMNS_PER_PIXEL = 2, STEM_COLUMNS = STEM_COLUMNS_PER_PIXEL * CHART_WIDTH };

typedef struct {
  Chart chart;
  const StemData *data;
  bool stands_at_ids; // otherwise stems stand at 1, 2, 3 and so on
  bool has_positive, has_negative;
  double upper_cutoff, lower_cutoff; // NaN on a side where none is drawn
} StemPlot;

static double stem_place(const StemPlot *plot, int64_t i) {
  return plot->stands_at_ids ? plot->data->stems[i].id : (double)(i + 1);
}

static bool all_ids_are_finite(Task *task, const StemData *data) {
  for (int64_t i = 0; i < data->count && task_tick(task, 1); i++) {
    if (!isfinite(data->stems[i].id)) return false;
  }
  return true;
}

// Makes room in the plan for the stems, and for the cutoff on each side that has any.
static void plan_stems(Task *task, StemPlot *plot, ChartPlan *plan) {
  const StemData *data = plot->data;
  plot->stands_at_ids = all_ids_are_finite(task, data);
  if (!plot->stands_at_ids) plan->x_kind.names = &data->ids;
  for (int64_t i = 0; i < data->count && task_tick(task, 2); i++) {
    double value = data->stems[i].value;
    double place = stem_place(plot, i);
    if (!isnan(value)) axis_include(&plan->x, &plan->x_kind, place);
    axis_kind_include(&plan->x_kind, place);
    axis_include(&plan->y, &plan->y_kind, value);
    plot->has_positive |= value > 0;
    plot->has_negative |= value < 0;
  }
  bool has_upper_cutoff = plot->has_positive || !plot->has_negative;
  plot->upper_cutoff = has_upper_cutoff ? fabs(data->cutoff) : NAN;
  plot->lower_cutoff = plot->has_negative ? -fabs(data->cutoff) : NAN;
  const double levels[] = {0, plot->upper_cutoff, plot->lower_cutoff};
  for (int i = 0; i < COUNT_OF(levels); i++) {
    extent_include(&plan->y, axis_coordinate(&plan->y_kind, levels[i]));
  }
}

static Label cutoff_legend(const StemPlot *plot) {
  static const char plus_or_minus[] = "\xC2\xB1";
  const char *sign = "";
  if (plot->has_negative) sign = plot->has_positive ? plus_or_minus : "-";
  Label size = label_of_number(fabs(plot->data->cutoff));
  Label legend;
  sqlite3_snprintf(sizeof legend.text, legend.text, "cutoff %s%s", sign, size.text);
  return legend;
}

// Each column starts as {0, 0}, the foot of a stem, and grows to hold its stems' values.
static void gather_stems(const StemPlot *plot, Extent *columns, Marks *past_cutoff) {
  const Chart *chart = &plot->chart;
  for (int64_t i = 0; i < plot->data->count && task_tick(chart->task, 2); i++) {
    double value = plot->data->stems[i].value;
    if (isnan(value)) continue;
    double x = axis_position(&chart->x, stem_place(plot, i));
    Extent *column = &columns[(int)(STEM_COLUMNS_PER_PIXEL * x + 0.5)];
    column->low = min_real(value, column->low);
    column->high = max_real(value, column->high);
    if (fabs(value) > fabs(plot->data->cutoff) || isinf(value)) {
      marks_add(past_cutoff, x, axis_position(&chart->y, value), i, fabs(value));
    }
  }
}

// The stems of one column are drawn as one line.
static void draw_stem_columns(const Chart *chart, const Extent *columns) {
  sqlite3_str_appendall(chart->out, "<g stroke=\"" COLOR_DATA "\" stroke-width=\"1.5\">\n");
  for (int i = 0; i < STEM_COLUMNS; i++) {
    if (columns[i].low == columns[i].high) continue;
    double x = (double)i / STEM_COLUMNS_PER_PIXEL;
    double low = axis_position(&chart->y, columns[i].low);
    double high = axis_position(&chart->y, columns[i].high);
    svg_line(chart->out, x, low, x, high, "");
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

// A horizontal line across the area, if the value is finite.
static void draw_level(const Chart *chart, double value, const char *style) {
  if (!isfinite(value)) return;
  double y = axis_position(&chart->y, value);
  svg_line(chart->out, chart->left, y, chart->right, y, style);
}

static void draw_stem_tips(const StemPlot *plot, const Marks *marks) {
  const Chart *chart = &plot->chart;
  const StemData *data = plot->data;
  sqlite3_str_appendall(chart->out, "<g " STYLE_OUTLIER_POINT ">\n");
  for (int i = 0; i < marks->count; i++) {
    const Mark *mark = &marks->marks[i];
    Label id = data->ids.name_of(data->ids.context, mark->row);
    Label value = axis_label(&chart->y, data->stems[mark->row].value);
    draw_outlier(chart, mark, id.text, value.text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

// Writing the ids beside the marks of an index plot, where there is room.

enum { MAX_ID_LABELS = 60, ID_LABEL_EMS = 14 };

// In pixels.
enum { ID_LABEL_HEIGHT = 14, ID_LABEL_SIDE_GAP = 5, ID_LABEL_RISE = 12, MARK_RADIUS = 4 };

typedef struct {
  double left, top, right, bottom;
} Bounds;

typedef struct {
  const Chart *chart;
  const Marks *marks;
  Bounds taken[MAX_ID_LABELS];
  int count;
} LabelLayout;

static Bounds bounds_around(double x, double y, double half_width, double half_height) {
  return (Bounds){x - half_width, y - half_height, x + half_width, y + half_height};
}

static bool bounds_overlap(Bounds a, Bounds b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// True if the place is within the area, and covers no label and no mark.
static bool is_free_place(const LabelLayout *layout, Bounds place) {
  const Chart *chart = layout->chart;
  if (place.left < chart->left || place.right > chart->right) return false;
  if (place.top < chart->top || place.bottom > chart->bottom) return false;
  for (int i = 0; i < layout->count; i++) {
    if (bounds_overlap(place, layout->taken[i])) return false;
  }
  for (int i = 0; i < layout->marks->count; i++) {
    const Mark *mark = &layout->marks->marks[i];
    Bounds disc = bounds_around(mark->x, mark->y, MARK_RADIUS, MARK_RADIUS);
    if (bounds_overlap(place, disc)) return false;
  }
  return true;
}

static void draw_stem_label(LabelLayout *layout, const Mark *mark, const char *id,
                            bool points_down) {
  // The best place first. `beyond` is 1 past the stem's tip, and -1 back towards its foot.
  static const struct {
    int right, beyond;
  } directions[] = {{0, 1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
  double half_width = FONT_SIZE * text_width(id, font_width) / 2 + 1;
  double past_tip = points_down ? ID_LABEL_RISE : -ID_LABEL_RISE;
  for (int i = 0; i < COUNT_OF(directions); i++) {
    double x = mark->x + directions[i].right * (half_width + ID_LABEL_SIDE_GAP);
    double y = mark->y + directions[i].beyond * past_tip;
    Bounds place = bounds_around(x, y, half_width, ID_LABEL_HEIGHT / 2.0);
    if (!is_free_place(layout, place)) continue;
    sqlite3_str *out = layout->chart->out;
    svg_rect(out, place.left, place.top, 2 * half_width, ID_LABEL_HEIGHT,
             "fill=\"#ffffff\" fill-opacity=\"0.8\"");
    svg_text(out, x, y + BASELINE_DROP, STYLE_CENTERED, id);
    layout->taken[layout->count++] = place;
    return;
  }
}

static int most_extreme_first(const void *first, const void *second) {
  const Mark *a = first;
  const Mark *b = second;
  if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
  return a->row - b->row;
}

// The most extreme rows choose first among the places around their marks, and one that finds none
// free is named by its tooltip alone. Sorts the marks into that order.
static void draw_stem_labels(const Chart *chart, const StemData *data, Marks *marks) {
  qsort(marks->marks, (size_t)marks->count, sizeof(Mark), most_extreme_first);
  LabelLayout layout = {.chart = chart, .marks = marks};
  for (int i = 0; i < min_int(marks->count, MAX_ID_LABELS); i++) {
    const Mark *mark = &marks->marks[i];
    Label id = data->ids.name_of(data->ids.context, mark->row);
    Label short_id = label_shortened(id.text, ID_LABEL_EMS, font_width);
    draw_stem_label(&layout, mark, short_id.text, data->stems[mark->row].value < 0);
  }
}

static void draw_stems(const StemPlot *plot) {
  const Chart *chart = &plot->chart;
  Marks past_cutoff;
  Extent *columns = arena_alloc_zeroed(chart->task, STEM_COLUMNS, sizeof *columns);
  if (marks_begin(&past_cutoff, chart, outlier_budget(chart)) && columns) {
    gather_stems(plot, columns, &past_cutoff);
    marks_thin(&past_cutoff);
    draw_level(chart, 0, "stroke=\"" COLOR_FAINT_INK "\"");
    draw_stem_columns(chart, columns);
    draw_level(chart, plot->upper_cutoff, STYLE_LIMIT_LINE);
    draw_level(chart, plot->lower_cutoff, STYLE_LIMIT_LINE);
    draw_stem_tips(plot, &past_cutoff);
    draw_stem_labels(chart, plot->data, &past_cutoff);
  }
}

void plot_stems(Task *task, sqlite3_str *out, const StemData *data, const PlotOptions *options) {
  StemPlot plot = {.data = data};
  ChartPlan plan = chart_plan(options);
  plan.x_kind.is_whole = true;
  plan_stems(task, &plot, &plan);
  Label legend = cutoff_legend(&plot);
  if (isfinite(data->cutoff)) {
    plan.legend[0] = (LegendEntry){legend.text, KEY_LINE, STYLE_LIMIT_LINE};
  }
  chart_begin(&plot.chart, task, out, &plan);
  if (!extent_is_empty(plan.x)) draw_stems(&plot);
  svg_end(out);
}
