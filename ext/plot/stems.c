// An index plot: a stem for each row, the cutoff, and the ids of the rows past it.
#include "plot/marks.h"
#include "plot/plots.h"

#include <stdlib.h>

enum { MAX_ID_LABELS = 60, ID_LABEL_EMS = 14, STEM_COLUMNS = 2 * CHART_WIDTH };

typedef struct {
  Chart chart;
  const StemData *data;
  bool by_id;
  Marks past;
} StemPlot;

static double stem_place(const StemPlot *plot, int64_t i) {
  return plot->by_id ? plot->data->stems[i].id : (double)(i + 1);
}

// Stems in one half-pixel column are drawn as one, from the least value to the greatest.
static void draw_stems(StemPlot *plot) {
  const Chart *chart = &plot->chart;
  Extent *columns = task_alloc_zeroed(chart->task, STEM_COLUMNS, sizeof *columns);
  if (!columns) return;
  for (int64_t i = 0; i < plot->data->count && task_tick(chart->task, 2); i++) {
    double value = plot->data->stems[i].value;
    if (isnan(value)) continue;
    double x = axis_position(&chart->x, stem_place(plot, i));
    Extent *column = &columns[(int)(2 * x + 0.5)];
    *column = (Extent){min_real(value, column->low), max_real(value, column->high)};
    if (fabs(value) > fabs(plot->data->cutoff) || isinf(value)) {
      marks_add(&plot->past, x, axis_position(&chart->y, value), i, fabs(value));
    }
  }
  sqlite3_str_appendall(chart->out, "<g stroke=\"" COLOR_DATA "\" stroke-width=\"1.5\">\n");
  for (int i = 0; i < STEM_COLUMNS; i++) {
    if (columns[i].low == columns[i].high) continue;
    svg_line(chart->out, i / 2.0, axis_position(&chart->y, columns[i].low), i / 2.0,
             axis_position(&chart->y, columns[i].high), "");
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
  sqlite3_free(columns);
}

typedef struct {
  double left, top, right, bottom;
} Bounds;

static bool bounds_overlap(Bounds a, Bounds b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static bool is_free(const StemPlot *plot, Bounds bounds, const Bounds *taken, int count) {
  const Chart *chart = &plot->chart;
  bool free = bounds.left >= chart->left && bounds.right <= chart->right &&
              bounds.top >= chart->top && bounds.bottom <= chart->bottom;
  for (int i = 0; free && i < count; i++) free = !bounds_overlap(bounds, taken[i]);
  for (const Mark *mark = plot->past.marks; free && mark < plot->past.marks + plot->past.count;
       mark++) {
    free = !bounds_overlap(bounds, (Bounds){mark->x - 4, mark->y - 4, mark->x + 4, mark->y + 4});
  }
  return free;
}

static int heavier_first(const void *a, const void *b) {
  const Mark *x = a, *y = b;
  return x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                : x->row - y->row;
}

// The most extreme rows choose first, among the places around their marks; one that finds none free
// is named by its tooltip alone.
static void draw_id_labels(StemPlot *plot) {
  static const int sides[][2] = {{0, -1}, {1, 0}, {-1, 0}, {1, -1}, {-1, -1}, {1, 1}, {-1, 1}};
  Bounds taken[MAX_ID_LABELS];
  int count = 0;
  qsort(plot->past.marks, (size_t)plot->past.count, sizeof(Mark), heavier_first);
  for (int i = 0; i < min_int(plot->past.count, MAX_ID_LABELS); i++) {
    const Mark *mark = &plot->past.marks[i];
    Label id = label_shortened(plot->data->ids.name_of(plot->data->ids.context, mark->row).text,
                               ID_LABEL_EMS, font_width);
    double half = FONT_SIZE * text_width(id.text, font_width) / 2 + 1;
    int outwards = plot->data->stems[mark->row].value < 0 ? -1 : 1;
    for (int side = 0; side < COUNT_OF(sides); side++) {
      double x = mark->x + sides[side][0] * (half + 5),
             y = mark->y + sides[side][1] * outwards * 12.0;
      taken[count] = (Bounds){x - half, y - 7, x + half, y + 7};
      if (!is_free(plot, taken[count], taken, count)) continue;
      svg_rect(plot->chart.out, x - half, y - 7, 2 * half, 14,
               "fill=\"#ffffff\" fill-opacity=\"0.8\"");
      svg_text(plot->chart.out, x, y + 4, "text-anchor=\"middle\"", id.text);
      count++;
      break;
    }
  }
}

static void draw_level(const Chart *chart, double value, const char *style) {
  double y = axis_position(&chart->y, value);
  svg_line(chart->out, chart->left, y, chart->right, y, style);
}

void plot_stems(Task *task, sqlite3_str *out, const StemData *data, const char *title) {
  StemPlot plot = {.data = data, .by_id = true};
  ChartPlan plan = {title, .x = NO_EXTENT, .y = {0, 0}, .x_kind = {.is_whole = true}};
  bool above = false, below = false;
  for (int64_t i = 0; i < data->count; i++) plot.by_id &= fabs(data->stems[i].id) <= DBL_MAX;
  for (int64_t i = 0; i < data->count && task_tick(task, 2); i++) {
    double value = data->stems[i].value, place = stem_place(&plot, i);
    if (!isnan(value)) extent_include(&plan.x, place);
    axis_kind_include(&plan.x_kind, place);
    extent_include(&plan.y, value);
    above |= value > 0;
    below |= value < 0;
  }
  if (!plot.by_id) plan.x_kind.names = &data->ids;
  double cutoffs[] = {above || !below ? fabs(data->cutoff) : NAN,
                      below ? -fabs(data->cutoff) : NAN};
  char legend[48];
  sqlite3_snprintf(sizeof legend, legend, "cutoff %s%s",
                   !below  ? ""
                   : above ? "\xC2\xB1"
                           : "-",
                   label_of_number(fabs(data->cutoff)).text);
  if (isfinite(data->cutoff)) plan.legend[0] = (LegendEntry){legend, KEY_LINE, STYLE_LIMIT_LINE};
  for (int i = 0; i < 2; i++) extent_include(&plan.y, cutoffs[i]);

  Chart *chart = &plot.chart;
  chart_begin(chart, task, out, &plan);
  if (marks_begin(&plot.past, chart, OUTLIER_BUDGET) && !extent_is_empty(plan.x)) {
    draw_level(chart, 0, "stroke=\"" COLOR_FAINT_INK "\"");
    draw_stems(&plot);
    for (int i = 0; i < 2; i++) {
      if (isfinite(cutoffs[i])) draw_level(chart, cutoffs[i], STYLE_LIMIT_LINE);
    }
    marks_thin(&plot.past);
    sqlite3_str_appendall(out, "<g " STYLE_OUTLIER_POINT ">\n");
    for (const Mark *mark = plot.past.marks; mark < plot.past.marks + plot.past.count; mark++) {
      draw_outlier(chart, mark, data->ids.name_of(data->ids.context, mark->row).text,
                   axis_label(task, &chart->y, data->stems[mark->row].value).text);
    }
    sqlite3_str_appendall(out, "</g>\n");
    draw_id_labels(&plot);
  }
  marks_end(&plot.past);
  svg_end(out);
}
