// Plots side by side. Each column is as wide as its widest panel, and each row as high as its
// highest.
#include "plot/plots.h"
#include "plot/svg.h"

static int sum_of_lengths(const int *lengths, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += lengths[i];
  return sum;
}

void plot_grid(Task *task, sqlite3_str *out, const char *panels, const PanelSize *sizes, int count,
               int per_row) {
  assert(count <= MAX_PANELS && per_row >= 1);
  if (count == 0) {
    plot_boxes(task, out, NULL, 0, "", 1); // which says that there is nothing to plot
    return;
  }
  int widths[MAX_PANELS] = {0};
  int heights[MAX_PANELS] = {0};
  for (int i = 0; i < count; i++) {
    int column = i % per_row;
    int row = i / per_row;
    widths[column] = (int)max_int(widths[column], sizes[i].width);
    heights[row] = (int)max_int(heights[row], sizes[i].height);
  }
  svg_begin(out, sum_of_lengths(widths, MAX_PANELS), sum_of_lengths(heights, MAX_PANELS));
  const char *panel = panels;
  for (int i = 0; i < count; i++) {
    int left = sum_of_lengths(widths, i % per_row);
    int top = sum_of_lengths(heights, i / per_row);
    sqlite3_str_appendf(out, "<g transform=\"translate(%d %d)\">\n%s</g>\n", left, top, panel);
    panel += strlen(panel) + 1;
  }
  svg_end(out);
}
