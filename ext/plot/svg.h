// Writing SVG. A picture has no ids, styles or scripts, so any number can share a page, and it has
// its own white ground, so it reads the same on a dark one.
#ifndef OUTLIER_PLOT_SVG_H
#define OUTLIER_PLOT_SVG_H

#include "plot/text.h"

// Blue and vermilion are from Okabe and Ito's palette for colour-blind readers.
#define COLOR_DATA "#0072b2"
#define COLOR_DATA_FILL "#cfe5f3"
#define COLOR_OUTLIER "#d55e00"
#define COLOR_INK "#222222"
#define COLOR_FAINT_INK "#666666"
#define COLOR_GRID "#e6e6e6"

#define SVG_START "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\""

// In pixels. Text is centred on a height if its baseline is BASELINE_DROP below that.
enum { FONT_SIZE = 12, LINE_HEIGHT = 15, BASELINE_DROP = 4 };

INTERNAL void svg_begin(sqlite3_str *out, int width, int height);
INTERNAL void svg_end(sqlite3_str *out);

#define STYLE_CENTERED "text-anchor=\"middle\""
#define STYLE_RIGHT_ALIGNED "text-anchor=\"end\""

// `style` is attributes, and never holds users' text.
INTERNAL void svg_line(sqlite3_str *out, double x1, double y1, double x2, double y2,
                       const char *style);
INTERNAL void svg_rect(sqlite3_str *out, double x, double y, double width, double height,
                       const char *style);
INTERNAL void svg_text(sqlite3_str *out, double x, double y, const char *style, const char *text);

// A tooltip for the element that is open.
INTERNAL void svg_title(sqlite3_str *out, const char *text);

enum { MAX_LINES = 3 };

typedef struct {
  int count;
  double width; // of the widest, in ems
  Label lines[MAX_LINES];
} Paragraph;

// Breaks printable text into lines of at most `ems`, at spaces where it can. If there is too
// much, the last line loses its middle.
INTERNAL void paragraph_wrap(Paragraph *paragraph, const char *text, double ems);
INTERNAL void svg_paragraph(sqlite3_str *out, double x, double first_y, double spacing,
                            const char *style, const Paragraph *paragraph);

#endif
