#include "plot/chart.h"

// In pixels.
enum {
  PICTURE_MARGIN = 12,
  RIGHT_MARGIN = 28,
  TITLE_SIZE = 15,
  TITLE_ASCENT = 13,
  TITLE_SPACING = 19,
  GAP_BELOW_TITLE = 4,
  LEGEND_HEIGHT = 22,
  LEGEND_KEY_WIDTH = 18,
  TICK_LENGTH = 4,
  AXIS_TITLE_ROOM = 20,
  WIDEST_PLAIN_LABELS = 140 // wider ones widen the picture, so that the area keeps its room
};

#define STYLE_GRID "stroke=\"" COLOR_GRID "\""
#define STYLE_FRAME "stroke=\"" COLOR_FAINT_INK "\""
#define STYLE_AXIS_TITLE STYLE_CENTERED " font-size=\"12\""
#define STYLE_TITLE STYLE_CENTERED " font-size=\"15\" font-weight=\"bold\""

static double pixels_wide(const char *text) { return FONT_SIZE * text_width(text, font_width); }

ChartPlan chart_plan(const PlotOptions *options) {
  return (ChartPlan){options, .x = NO_EXTENT, .y = NO_EXTENT, .x_kind = {.is_log = options->x_log},
                     .y_kind = {.is_log = options->y_log}};
}

double height_for_y_label(const PlotOptions *options) {
  return min_real(ceil(pixels_wide(options->y_label.text)), CHART_AREA_HEIGHT);
}

static bool plan_has_legend(const ChartPlan *plan) {
  if (extent_is_empty(plan->x)) return false;
  for (int i = 0; i < COUNT_OF(plan->legend); i++) {
    if (plan->legend[i].text) return true;
  }
  return false;
}

static void draw_legend_key(sqlite3_str *out, const LegendEntry *entry, double left,
                            double middle) {
  switch (entry->shape) {
  case KEY_LINE:
    svg_line(out, left, middle, left + LEGEND_KEY_WIDTH, middle, entry->style);
    break;
  case KEY_AREA:
    svg_rect(out, left, middle - 5, LEGEND_KEY_WIDTH, 10, entry->style);
    break;
  case KEY_POINT: // a disc of radius 4, as a path, so that every <circle> is a point of the data
    sqlite3_str_appendf(out, "<path d=\"M%.1f %.1fa4 4 0 1 0 0.1 0z\" %s/>\n", left + 13,
                        middle - 4, entry->style);
    break;
  }
}

// One line of entries, just above the area.
static void draw_legend(const Chart *chart, const ChartPlan *plan) {
  enum { TEXT_INDENT = LEGEND_KEY_WIDTH + 6, ENTRY_GAP = 16, BASELINE_RISE = 9 };
  const double likely_share = 0.92; // of a text's width, which font_width() overstates
  double left = chart->left;
  double baseline = chart->top - BASELINE_RISE;
  for (int i = 0; i < COUNT_OF(plan->legend); i++) {
    const LegendEntry *entry = &plan->legend[i];
    if (!entry->text) continue;
    draw_legend_key(chart->out, entry, left, baseline - BASELINE_DROP);
    svg_text(chart->out, left + TEXT_INDENT, baseline, "", entry->text);
    left += TEXT_INDENT + ENTRY_GAP + likely_share * pixels_wide(entry->text);
  }
}

// A label at the end of the axis moves inwards rather than off the picture.
static void draw_x_label(const Chart *chart, double x, double y, const char *text) {
  if (!*text) return;
  double half_width = pixels_wide(text) / 2;
  double picture_right = chart->right + RIGHT_MARGIN;
  x = max_real(half_width, min_real(x, picture_right - half_width));
  svg_text(chart->out, x, y, STYLE_CENTERED, text);
}

static void draw_x_ticks(const Chart *chart, const Ticks *ticks) {
  double tick_end = chart->bottom + TICK_LENGTH;
  for (int i = 0; i < ticks->count; i++) {
    double x = axis_position(&chart->x, ticks->at[i].value);
    svg_line(chart->out, x, chart->top, x, chart->bottom, STYLE_GRID);
    svg_line(chart->out, x, chart->bottom, x, tick_end, STYLE_FRAME);
    draw_x_label(chart, x, tick_end + LINE_HEIGHT, ticks->at[i].label.text);
    draw_x_label(chart, x, tick_end + 2 * LINE_HEIGHT, ticks->at[i].date);
  }
}

static void draw_y_ticks(const Chart *chart, const Ticks *ticks) {
  enum { LABEL_GAP = 3 };
  double tick_end = chart->left - TICK_LENGTH;
  for (int i = 0; i < ticks->count; i++) {
    double y = axis_position(&chart->y, ticks->at[i].value);
    svg_line(chart->out, chart->left, y, chart->right, y, STYLE_GRID);
    svg_line(chart->out, tick_end, y, chart->left, y, STYLE_FRAME);
    svg_text(chart->out, tick_end - LABEL_GAP, y + BASELINE_DROP, STYLE_RIGHT_ALIGNED,
             ticks->at[i].label.text);
  }
}

// Sets the area's top and bottom, and the y axis with its ticks.
static void lay_out_y_axis(Chart *chart, const ChartPlan *plan, int title_lines, Ticks *ticks) {
  chart->top = PICTURE_MARGIN;
  if (title_lines > 0) chart->top += title_lines * TITLE_SPACING + GAP_BELOW_TITLE;
  if (plan_has_legend(plan)) chart->top += LEGEND_HEIGHT;
  chart->bottom = chart->top + (plan->area_height > 0 ? plan->area_height : CHART_AREA_HEIGHT);
  chart->y = axis_over(plan->y, plan->y_kind, chart->bottom, chart->top);
  if (plan->y_from_zero) axis_start_at_zero(&chart->y);
  ticks->count = 0;
  if (extent_is_empty(plan->x) || plan->label_width > 0) return;
  axis_ticks(&chart->y, (TickRoom){.gap = 30, .per_width = 0, font_width}, ticks);
}

// Sets the area's left and right, which leave room for the y axis, and the x axis with its ticks.
static void lay_out_x_axis(Chart *chart, const ChartPlan *plan, int width, const Ticks *y_ticks,
                           Ticks *ticks) {
  chart->left = max_real(plan->label_width, LEAST_CHART_MARGIN);
  for (int i = 0; i < y_ticks->count; i++) {
    double label_width = ceil(pixels_wide(y_ticks->at[i].label.text));
    chart->left = max_real(chart->left, label_width + PICTURE_MARGIN);
  }
  if (*plan->options->y_label.text) chart->left += AXIS_TITLE_ROOM;
  chart->right = width - RIGHT_MARGIN;
  chart->x = axis_over(plan->x, plan->x_kind, chart->left, chart->right);
  ticks->count = 0;
  if (extent_is_empty(plan->x)) return;
  TickRoom room = {.gap = 26, .per_width = FONT_SIZE, font_width};
  axis_ticks(&chart->x, room, ticks);
}

static int bottom_of_x_ticks(const Chart *chart, const Ticks *x_ticks) {
  bool has_date_line = x_ticks->count > 0 && x_ticks->at[0].date[0];
  int label_lines = has_date_line ? 2 : 1;
  return (int)chart->bottom + TICK_LENGTH + label_lines * LINE_HEIGHT;
}

// The lines below the ticks: the x axis's title, and a note of the values that a log axis lacks.
static int write_captions(const ChartPlan *plan, double room, Label captions[2]) {
  int count = 0;
  const char *x_label = plan->options->x_label.text;
  if (*x_label) captions[count++] = label_shortened(x_label, room / FONT_SIZE, font_width);
  int64_t off_scale = plan->x_kind.off_scale + plan->y_kind.off_scale;
  if (off_scale == 0) return count;
  sqlite3_snprintf(sizeof(Label), captions[count].text, "%lld %s 0 or less, and off the log axis",
                   (long long)off_scale, off_scale == 1 ? "value is" : "values are");
  return count + 1;
}

// The text is turned about the picture's corner, so its x runs upwards and its y rightwards.
static void draw_y_label(const Chart *chart, const char *text) {
  if (!*text) return;
  Label label = label_shortened(text, (chart->bottom - chart->top + 1) / FONT_SIZE, font_width);
  svg_text(chart->out, -(chart->top + chart->bottom) / 2, PICTURE_MARGIN + BASELINE_DROP,
           "transform=\"rotate(-90)\" " STYLE_AXIS_TITLE, label.text);
}

static void draw_nothing_to_plot(const Chart *chart) {
  double x = (chart->left + chart->right) / 2;
  double y = (chart->top + chart->bottom) / 2 + BASELINE_DROP;
  svg_text(chart->out, x, y, STYLE_CENTERED " fill=\"" COLOR_FAINT_INK "\"", NOTHING_TO_PLOT);
}

void chart_begin(Chart *chart, Task *task, sqlite3_str *out, const ChartPlan *plan) {
  const double bold_widening = 1.14;
  int width = CHART_WIDTH + (int)max_real(0, plan->label_width - WIDEST_PLAIN_LABELS);
  double title_ems = (width - 2.0 * PICTURE_MARGIN) / TITLE_SIZE / bold_widening;
  Paragraph title;
  paragraph_wrap(&title, plan->options->title.text, title_ems);

  Ticks x_ticks, y_ticks;
  *chart = (Chart){.task = task, .out = out, .options = plan->options};
  lay_out_y_axis(chart, plan, title.count, &y_ticks);
  lay_out_x_axis(chart, plan, width, &y_ticks, &x_ticks);

  Label captions[2];
  int caption_count = write_captions(plan, chart->right - chart->left, captions);
  int ticks_end = bottom_of_x_ticks(chart, &x_ticks);

  svg_begin(out, width, ticks_end + caption_count * AXIS_TITLE_ROOM + PICTURE_MARGIN);
  svg_paragraph(out, width / 2.0, PICTURE_MARGIN + TITLE_ASCENT, TITLE_SPACING, STYLE_TITLE,
                &title);
  if (plan_has_legend(plan)) draw_legend(chart, plan);
  draw_x_ticks(chart, &x_ticks);
  draw_y_ticks(chart, &y_ticks);
  for (int i = 0; i < caption_count; i++) {
    svg_text(out, (chart->left + chart->right) / 2, ticks_end + (i + 1) * AXIS_TITLE_ROOM,
             STYLE_AXIS_TITLE, captions[i].text);
  }
  draw_y_label(chart, plan->options->y_label.text);
  svg_rect(out, chart->left, chart->top, chart->right - chart->left, chart->bottom - chart->top,
           "fill=\"none\" " STYLE_FRAME);
  if (extent_is_empty(plan->x)) draw_nothing_to_plot(chart);
}
