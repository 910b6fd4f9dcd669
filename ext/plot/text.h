// Users' text made safe to show, and how much room it takes.
#ifndef OUTLIER_PLOT_TEXT_H
#define OUTLIER_PLOT_TEXT_H

#include "base/task.h"

// Valid UTF-8 without control characters. Very long text loses its middle.
typedef struct {
  char text[320];
} Label;

INTERNAL Label label_of(const char *text, int64_t length);

// To six significant digits, or to the unit for a number in the millions. NaN is empty.
INTERNAL Label label_of_number(double x);

// Gives the width of one character. A text's room is in the same unit.
typedef double CharacterWidth(int32_t character);

// In a terminal's columns.
INTERNAL double terminal_width(int32_t character);

// In ems of a sans-serif font, erring on the wide side.
INTERNAL double font_width(int32_t character);

INTERNAL double text_width(const char *text, CharacterWidth *measure);

// The end of the longest prefix of `text` that fits in `room`.
INTERNAL const char *text_fitting(const char *text, double room, CharacterWidth *measure);

// Cuts out the middle, where labels differ least, to fit in `room`.
INTERNAL Label label_shortened(const char *text, double room, CharacterWidth *measure);

// For XML and HTML, as content or in an attribute. The text may hold any bytes.
INTERNAL void append_markup_text(sqlite3_str *out, const char *text, int64_t length);

#endif
