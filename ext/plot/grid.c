// Plots side by side. Each panel goes at the foot of the shortest column, so that none leaves a
// hole, and panels of one height fill rows from the left. A column is as wide as its widest panel.
#include "plot/plots.h"
#include "plot/svg.h"

static int sum_of_lengths(const int *lengths, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += lengths[i];
  return sum;
}

static int shortest_column(const int *heights, int count) {
  int shortest = 0;
  for (int i = 1; i < count; i++) {
    if (heights[i] < heights[shortest]) shortest = i;
  }
  return shortest;
}

void plot_grid(Task *task, sqlite3_str *out, const char *panels, const PanelSize *sizes, int count,
               int per_row) {
  assert(count <= MAX_PANELS && per_row >= 1 && per_row <= MAX_PANELS);
  if (count == 0) {
    plot_boxes(task, out, NULL, 0, &(PlotOptions){0}); // which says that there is nothing to plot
    return;
  }
  int widths[MAX_PANELS] = {0}, heights[MAX_PANELS] = {0}; // by column
  int columns[MAX_PANELS], tops[MAX_PANELS];               // by panel
  int height = 0;
  for (int i = 0; i < count; i++) {
    int column = shortest_column(heights, per_row);
    columns[i] = column;
    tops[i] = heights[column];
    heights[column] += sizes[i].height;
    widths[column] = (int)max_int(widths[column], sizes[i].width);
    height = (int)max_int(height, heights[column]);
  }
  svg_begin(out, sum_of_lengths(widths, per_row), height);
  const char *panel = panels;
  for (int i = 0; i < count; i++) {
    sqlite3_str_appendf(out, "<g transform=\"translate(%d %d)\">\n%s</g>\n",
                        sum_of_lengths(widths, columns[i]), tops[i], panel);
    panel += strlen(panel) + 1;
  }
  svg_end(out);
}
