#include "plot/chart.h"

enum { TITLE_SIZE = 15, TITLE_SPACING = 19, EDGE = 12, RIGHT_MARGIN = 28, TICK_LENGTH = 4 };

#define STYLE_GRID "stroke=\"" COLOR_GRID "\""
#define STYLE_FRAME "stroke=\"" COLOR_FAINT_INK "\""
#define STYLE_CENTERED "text-anchor=\"middle\""

static double pixels_wide(const char *text) { return FONT_SIZE * text_width(text, font_width); }

static void draw_legend(sqlite3_str *out, const ChartPlan *plan, double x, double y) {
  for (const LegendEntry *entry = plan->legend; entry < plan->legend + COUNT_OF(plan->legend);
       entry++) {
    if (!entry->text) continue;
    if (entry->shape == KEY_LINE) svg_line(out, x, y - 4, x + 18, y - 4, entry->style);
    if (entry->shape == KEY_AREA) svg_rect(out, x, y - 9, 18, 10, entry->style);
    if (entry->shape == KEY_POINT) {
      sqlite3_str_appendf(out, "<path d=\"M%.1f %.1fa4 4 0 1 0 0.1 0z\" %s/>\n", x + 13, y - 8,
                          entry->style);
    }
    svg_text(out, x + 24, y, "", entry->text);
    x += 40 + 0.92 * pixels_wide(entry->text);
  }
}

// A label at the end of the axis moves inwards rather than off the picture.
static void draw_x_label(const Chart *chart, double x, double y, const char *text) {
  double half = pixels_wide(text) / 2;
  x = max_real(half, min_real(x, chart->right + RIGHT_MARGIN - half));
  if (*text) svg_text(chart->out, x, y, STYLE_CENTERED, text);
}

static void draw_x_ticks(const Chart *chart, const Ticks *ticks) {
  for (int i = 0; i < ticks->count; i++) {
    double x = axis_position(&chart->x, ticks->at[i].value), y = chart->bottom + TICK_LENGTH;
    svg_line(chart->out, x, chart->top, x, chart->bottom, STYLE_GRID);
    svg_line(chart->out, x, chart->bottom, x, y, STYLE_FRAME);
    draw_x_label(chart, x, y + LINE_HEIGHT, ticks->at[i].label.text);
    draw_x_label(chart, x, y + 2 * LINE_HEIGHT, ticks->at[i].date);
  }
}

static void draw_y_ticks(const Chart *chart, const Ticks *ticks) {
  for (int i = 0; i < ticks->count; i++) {
    double y = axis_position(&chart->y, ticks->at[i].value), x = chart->left - TICK_LENGTH;
    svg_line(chart->out, chart->left, y, chart->right, y, STYLE_GRID);
    svg_line(chart->out, x, y, chart->left, y, STYLE_FRAME);
    svg_text(chart->out, x - 3, y + 4, "text-anchor=\"end\"", ticks->at[i].label.text);
  }
}

void chart_begin(Chart *chart, Task *task, sqlite3_str *out, const ChartPlan *plan) {
  bool empty = extent_is_empty(plan->x), has_legend = false;
  for (int i = 0; i < COUNT_OF(plan->legend); i++) has_legend |= plan->legend[i].text && !empty;
  // Long labels widen the picture, so that the area keeps most of its width.
  int width = CHART_WIDTH + (int)max_real(0, plan->label_width - 140);
  Paragraph title;
  paragraph_wrap(&title, plan->title, (width - 2.0 * EDGE) / TITLE_SIZE / 1.14); // bold is wider

  double top = EDGE + title.count * TITLE_SPACING + (title.count ? 4 : 0) + (has_legend ? 22 : 0);
  double bottom = top + (plan->area_height > 0 ? plan->area_height : CHART_AREA_HEIGHT);
  *chart =
      (Chart){task, out,    max_real(plan->label_width, LEAST_CHART_MARGIN),   width - RIGHT_MARGIN,
              top,  bottom, .y = axis_over(plan->y, plan->y_kind, bottom, top)};
  if (plan->y_from_zero) axis_start_at_zero(&chart->y);
  Ticks x_ticks = {0}, y_ticks = {0};
  if (!empty && plan->label_width == 0) {
    axis_ticks(task, &chart->y, (TickRoom){30, 0, font_width}, &y_ticks);
  }
  for (int i = 0; i < y_ticks.count; i++) {
    chart->left = max_real(chart->left, ceil(pixels_wide(y_ticks.at[i].label.text)) + EDGE);
  }
  chart->x = axis_over(plan->x, plan->x_kind, chart->left, chart->right);
  if (!empty) axis_ticks(task, &chart->x, (TickRoom){26, FONT_SIZE, font_width}, &x_ticks);

  bool has_dates = x_ticks.count > 0 && x_ticks.at[0].date[0];
  svg_begin(out, width, (int)bottom + TICK_LENGTH + LINE_HEIGHT * (1 + has_dates) + EDGE);
  svg_paragraph(out, width / 2.0, EDGE + 13, TITLE_SPACING,
                STYLE_CENTERED " font-size=\"15\" font-weight=\"bold\"", &title);
  if (has_legend) draw_legend(out, plan, chart->left, top - 9);
  draw_x_ticks(chart, &x_ticks);
  draw_y_ticks(chart, &y_ticks);
  svg_rect(out, chart->left, top, chart->right - chart->left, bottom - top,
           "fill=\"none\" " STYLE_FRAME);
  if (empty) {
    svg_text(out, (chart->left + chart->right) / 2, (top + bottom) / 2 + 4,
             STYLE_CENTERED " fill=\"" COLOR_FAINT_INK "\"", NOTHING_TO_PLOT);
  }
}
