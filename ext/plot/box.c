// Box plots, lying down so that labels of any length read across.
#include "plot/box_summary.h"
#include "plot/marks.h"

enum { LABEL_EMS = 26 };

#define STYLE_WHISKER "stroke=\"" COLOR_DATA "\" stroke-width=\"1.3\""

static void draw_box(const Chart *chart, const Box *box, double y, double half) {
  sqlite3_str *out = chart->out;
  const Axis *axis = &chart->x;
  double q1 = box->fences.anchor_low, q3 = box->fences.anchor_high;
  double left = axis_position(axis, q1), median = axis_position(axis, box->median);
  double ends[] = {axis_position(axis, box->whiskers.low), axis_position(axis, box->whiskers.high)};
  sqlite3_str_appendf(out, "<desc>n %lld, Q1 %s, median %s, Q3 %s</desc>\n", (long long)box->n,
                      axis_label(chart->task, axis, q1).text,
                      axis_label(chart->task, axis, box->median).text,
                      axis_label(chart->task, axis, q3).text);
  svg_line(out, ends[0], y, ends[1], y, STYLE_WHISKER);
  for (int i = 0; i < 2; i++) {
    svg_line(out, ends[i], y - half / 2, ends[i], y + half / 2, STYLE_WHISKER);
  }
  svg_rect(out, left, y - half, axis_position(axis, q3) - left, 2 * half,
           "fill=\"" COLOR_DATA_FILL "\" " STYLE_WHISKER);
  svg_line(out, median, y - half, median, y + half, "stroke=\"" COLOR_INK "\" stroke-width=\"2\"");
}

static void draw_box_outliers(const Chart *chart, const BoxData *data, const Box *boxes, int count,
                              double row_height, int budget) {
  Marks marks;
  bool ready = marks_begin(&marks, chart, budget);
  for (int i = 0; ready && i < count; i++) {
    for (int64_t row = 0; boxes[i].outliers && row < data[i].count && task_tick(chart->task, 1);
         row++) {
      double x = data[i].values[row];
      if (!box_marks(&boxes[i], x)) continue;
      marks_add(&marks, axis_position(&chart->x, x), chart->top + (i + 0.5) * row_height, row,
                fabs(x - boxes[i].median));
    }
  }
  marks_thin(&marks);
  sqlite3_str_appendall(chart->out, "<g fill-opacity=\"0.75\" " STYLE_OUTLIER_POINT ">\n");
  for (const Mark *mark = marks.marks; ready && mark < marks.marks + marks.count; mark++) {
    const BoxData *of = &data[(int)((mark->y - chart->top) / row_height)];
    draw_outlier(chart, mark, of->label,
                 axis_label(chart->task, &chart->x, of->values[mark->row]).text);
  }
  sqlite3_str_appendall(chart->out, "</g>\n");
  marks_end(&marks);
}

void plot_boxes(Task *task, sqlite3_str *out, const BoxData *data, int count, const char *title,
                int budget) {
  ChartPlan plan = {title, .x = NO_EXTENT, .label_width = 1};
  Box *boxes = summarize_boxes(task, data, count, &plan.x);
  if (!boxes) return;
  Paragraph label;
  double row_height = count <= 1 ? 72 : count <= 4 ? 48 : count <= 24 ? 30 : 20;
  double half = min_real(0.32 * row_height, 18);
  for (int i = 0; i < count; i++) {
    paragraph_wrap(&label, data[i].label, LABEL_EMS);
    plan.label_width = max_real(plan.label_width, ceil(label.width * FONT_SIZE) + 16);
    row_height = max_real(row_height, label.count * LINE_HEIGHT + 5);
  }
  plan.area_height = row_height * (double)max_int(count, 1);
  Chart chart;
  chart_begin(&chart, task, out, &plan);
  for (int i = 0; i < count; i++) {
    double y = chart.top + (i + 0.5) * row_height;
    paragraph_wrap(&label, data[i].label, LABEL_EMS);
    svg_paragraph(out, chart.left - 8, y + 4 - (label.count - 1) * LINE_HEIGHT / 2.0, LINE_HEIGHT,
                  "text-anchor=\"end\"", &label);
    if (boxes[i].n > 0) draw_box(&chart, &boxes[i], y, half);
  }
  draw_box_outliers(&chart, data, boxes, count, row_height, budget);
  svg_end(out);
  sqlite3_free(boxes);
}
