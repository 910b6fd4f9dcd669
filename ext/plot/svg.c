#include "plot/svg.h"

void svg_begin(sqlite3_str *out, int width, int height) {
  sqlite3_str_appendf(out,
                      SVG_START
                      "%d\" height=\"%d\" viewBox=\"0 0 %d %d\" role=\"img\" font-size=\"%d\" "
                      "font-family=\"Helvetica, Arial, sans-serif\" fill=\"" COLOR_INK "\">\n",
                      width, height, width, height, FONT_SIZE);
  svg_rect(out, 0, 0, width, height, "fill=\"#ffffff\"");
}

void svg_end(sqlite3_str *out) { sqlite3_str_appendall(out, "</svg>\n"); }

void svg_line(sqlite3_str *out, double x1, double y1, double x2, double y2, const char *style) {
  sqlite3_str_appendf(out, "<line x1=\"%.1f\" y1=\"%.1f\" x2=\"%.1f\" y2=\"%.1f\" %s/>\n", x1, y1,
                      x2, y2, style);
}

void svg_rect(sqlite3_str *out, double x, double y, double width, double height,
              const char *style) {
  sqlite3_str_appendf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" %s/>\n", x,
                      y, width, height, style);
}

void svg_text(sqlite3_str *out, double x, double y, const char *style, const char *text) {
  sqlite3_str_appendf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, style);
  append_markup_text(out, text, (int64_t)strlen(text));
  sqlite3_str_appendall(out, "</text>\n");
}

void svg_title(sqlite3_str *out, const char *text) {
  sqlite3_str_appendall(out, "<title>");
  append_markup_text(out, text, (int64_t)strlen(text));
  sqlite3_str_appendall(out, "</title>");
}

// Where the first line of `text` ends: at its last space, if that leaves it more than half full.
static const char *end_of_wrapped_line(const char *text, double ems) {
  const char *end = text_fitting(text, ems, font_width);
  if (*end == 0) return end;
  const char *space = end;
  while (space > text && *space != ' ') space--;
  return space - text > (end - text) / 2 ? space : end;
}

void paragraph_wrap(Paragraph *paragraph, const char *text, double ems) {
  paragraph->count = 0;
  paragraph->width = 0;
  while (*text) {
    Label *line = &paragraph->lines[paragraph->count++];
    const char *end;
    if (paragraph->count == MAX_LINES) {
      end = strchr(text, 0);
      *line = label_shortened(text, ems, font_width);
    } else {
      end = end_of_wrapped_line(text, ems);
      sqlite3_snprintf(sizeof line->text, line->text, "%.*s", (int)(end - text), text);
    }
    paragraph->width = max_real(paragraph->width, text_width(line->text, font_width));
    text = *end == ' ' ? end + 1 : end;
  }
}

void svg_paragraph(sqlite3_str *out, double x, double first_y, double spacing, const char *style,
                   const Paragraph *paragraph) {
  for (int i = 0; i < paragraph->count; i++) {
    svg_text(out, x, first_y + i * spacing, style, paragraph->lines[i].text);
  }
}
