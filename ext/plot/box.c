// Box plots, one to a row. They are horizontal, so that labels of any length read across.
#include "plot/box_summary.h"
#include "plot/marks.h"

enum { BOX_LABEL_EMS = 26, BOX_LABEL_GAP = 8, TALLEST_BOX = 36 };

#define STYLE_WHISKER "stroke=\"" COLOR_DATA "\" stroke-width=\"1.3\""
#define STYLE_BOX "fill=\"" COLOR_DATA_FILL "\" " STYLE_WHISKER
#define STYLE_MEDIAN "stroke=\"" COLOR_INK "\" stroke-width=\"2\""

typedef struct {
  Chart chart;
  const BoxData *data;
  const Box *boxes;
  int count;
  double row_height;
  double half_height; // of a box
} BoxPlot;

static double box_row_middle(const BoxPlot *plot, int i) {
  return plot->chart.top + (i + 0.5) * plot->row_height;
}

// For screen readers.
static void describe_box(const Chart *chart, const Box *box) {
  Label q1 = axis_label(&chart->x, box->fences.anchor_low);
  Label median = axis_label(&chart->x, box->median);
  Label q3 = axis_label(&chart->x, box->fences.anchor_high);
  sqlite3_str_appendf(chart->out, "<desc>n %lld, Q1 %s, median %s, Q3 %s</desc>\n",
                      (long long)box->n, q1.text, median.text, q3.text);
}

static void draw_box(const BoxPlot *plot, int i) {
  sqlite3_str *out = plot->chart.out;
  const Axis *axis = &plot->chart.x;
  const Box *box = &plot->boxes[i];
  double low = axis_position(axis, box->whiskers.low);
  double q1 = axis_position(axis, box->fences.anchor_low);
  double median = axis_position(axis, box->median);
  double q3 = axis_position(axis, box->fences.anchor_high);
  double high = axis_position(axis, box->whiskers.high);
  double y = box_row_middle(plot, i);
  double half = plot->half_height;

  describe_box(&plot->chart, box);
  svg_line(out, low, y, high, y, STYLE_WHISKER);
  svg_line(out, low, y - half / 2, low, y + half / 2, STYLE_WHISKER);
  svg_line(out, high, y - half / 2, high, y + half / 2, STYLE_WHISKER);
  svg_rect(out, q1, y - half, q3 - q1, 2 * half, STYLE_BOX);
  svg_line(out, median, y - half, median, y + half, STYLE_MEDIAN);
}

static void draw_box_label(const BoxPlot *plot, int i) {
  Paragraph label;
  paragraph_wrap(&label, plot->data[i].label, BOX_LABEL_EMS);
  double middle_baseline = box_row_middle(plot, i) + BASELINE_DROP;
  double first_baseline = middle_baseline - (label.count - 1) * LINE_HEIGHT / 2.0;
  svg_paragraph(plot->chart.out, plot->chart.left - BOX_LABEL_GAP, first_baseline, LINE_HEIGHT,
                STYLE_RIGHT_ALIGNED, &label);
}

static void mark_box_outliers(const BoxPlot *plot, int i, Marks *marks) {
  const Box *box = &plot->boxes[i];
  const BoxData *data = &plot->data[i];
  if (box->outliers == 0) return;
  double y = box_row_middle(plot, i);
  for (int64_t row = 0; row < data->count && task_tick(plot->chart.task, 1); row++) {
    double value = data->values[row];
    if (!box_is_outlier(box, value)) continue;
    marks_add(marks, axis_position(&plot->chart.x, value), y, row, fabs(value - box->median));
  }
}

static void draw_box_outliers(const BoxPlot *plot) {
  const Chart *chart = &plot->chart;
  Marks marks;
  if (marks_begin(&marks, chart, outlier_budget(chart))) {
    for (int i = 0; i < plot->count; i++) mark_box_outliers(plot, i, &marks);
  }
  marks_thin(&marks);
  sqlite3_str_appendall(chart->out, "<g fill-opacity=\"0.75\" " STYLE_OUTLIER_POINT ">\n");
  for (int i = 0; i < marks.count; i++) {
    const Mark *mark = &marks.marks[i];
    int box = (int)((mark->y - chart->top) / plot->row_height);
    const BoxData *data = &plot->data[box];
    Label value = axis_label(&chart->x, data->values[mark->row]);
    draw_outlier(chart, mark, data->label, value.text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
}

// The more boxes, the lower their rows.
static double usual_box_row_height(int count) {
  if (count <= 1) return 72;
  if (count <= 4) return 48;
  return count <= 24 ? 30 : 20;
}

// Sizes the rows, and the room at their left, for the largest label.
static void lay_out_boxes(BoxPlot *plot, ChartPlan *plan) {
  const double box_share = 0.64; // of the height of its row
  const double label_padding = 5;
  plot->row_height = usual_box_row_height(plot->count);
  plot->half_height = min_real(box_share * plot->row_height, TALLEST_BOX) / 2;
  plan->label_width = 1; // even with no labels there is no y axis
  for (int i = 0; i < plot->count; i++) {
    Paragraph label;
    paragraph_wrap(&label, plot->data[i].label, BOX_LABEL_EMS);
    double width = ceil(label.width * FONT_SIZE) + 2 * BOX_LABEL_GAP;
    plan->label_width = max_real(plan->label_width, width);
    plot->row_height = max_real(plot->row_height, label.count * LINE_HEIGHT + label_padding);
  }
  double rows = (double)max_int(plot->count, 1);
  plot->row_height = max_real(plot->row_height, ceil(height_for_y_label(plan->options) / rows));
  plan->area_height = plot->row_height * rows;
}

// The values run along x, whichever axis was asked to be logarithmic.
static void plan_log_boxes(Task *task, const BoxPlot *plot, ChartPlan *plan) {
  plan->x_kind.is_log = true;
  plan->x = NO_EXTENT;
  for (int i = 0; i < plot->count; i++) {
    const BoxData *data = &plot->data[i];
    for (int64_t row = 0; row < data->count && task_tick(task, 4); row++) {
      axis_include(&plan->x, &plan->x_kind, data->values[row]);
    }
  }
}

void plot_boxes(Task *task, sqlite3_str *out, const BoxData *data, int count,
                const PlotOptions *options) {
  ChartPlan plan = chart_plan(options);
  Box *boxes = summarize_boxes(task, data, count, &plan.x);
  if (!boxes) return;
  BoxPlot plot = {.data = data, .boxes = boxes, .count = count};
  if (options->x_log || options->y_log) plan_log_boxes(task, &plot, &plan);
  lay_out_boxes(&plot, &plan);
  chart_begin(&plot.chart, task, out, &plan);
  for (int i = 0; i < count; i++) {
    draw_box_label(&plot, i);
    if (boxes[i].n > 0) draw_box(&plot, i);
  }
  draw_box_outliers(&plot);
  svg_end(out);
}
