// Plots side by side. They are copied in as markup, so each is first checked to be nothing else.
#include "base/utf8.h"
#include "plot/chart.h"
#include "plot/plots.h"

#include <stdlib.h>

enum { DEEPEST_ELEMENT = 32, LARGEST_PANEL = 5000000 };

// Moves past the one of `words` that is followed by one of `enders`, and gives its index, or -1.
static int take_word(const char **text, const char *const *words, const char *enders) {
  for (int i = 0; words[i]; i++) {
    size_t length = strlen(words[i]);
    if (strncmp(*text, words[i], length) != 0 || !strspn(*text + length, enders)) continue;
    *text += length;
    return i;
  }
  return -1;
}

static bool take_text(const char **text, const char *expected) {
  bool found = strncmp(*text, expected, strlen(expected)) == 0;
  if (found) *text += strlen(expected);
  return found;
}

// No value can hold a URL, but for the namespace.
static bool take_attributes(const char **text) {
  // clang-format off
  static const char *const names[] = {
      "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "d", "width", "height", "fill", "stroke",
      "stroke-width", "stroke-dasharray", "stroke-linejoin", "fill-opacity", "text-anchor",
      "font-size", "font-weight", "font-family", "viewBox", "role", "transform", "xmlns", NULL};
  // clang-format on
  for (uint32_t seen = 0; take_text(text, " ") && **text != '/' && **text != '>';) {
    int name = take_word(text, names, "=");
    if (name < 0 || seen >> name & 1 || !take_text(text, "=\"")) return false;
    seen |= UINT32_C(1) << name;
    if (!names[name + 1]) {
      if (!take_text(text, "http://www.w3.org/2000/svg")) return false;
    } else {
      bool call = take_text(text, "translate(");
      *text += strspn(*text, "0123456789.- ,#abcdefghijklmnopqrstuvwxyzAHLMV");
      if (call && !take_text(text, ")")) return false;
    }
    if (!take_text(text, "\"")) return false;
  }
  return true;
}

static bool take_character(const char **text, const char *end) {
  static const char *const entities[] = {"&amp", "&lt", "&gt", "&quot", NULL};
  if (**text == '&') return take_word(text, entities, ";") >= 0;
  int32_t character = utf8_next(text, end);
  return character == '\n' || (character != '>' && utf8_is_printable(character));
}

// The text ends in a NUL, where every search above stops.
static bool is_plot_markup(const char *text, const char *end) {
  static const char *const elements[] = {"circle", "title", "line", "path", "text",
                                         "rect",   "g",     "desc", "svg",  NULL};
  int open[DEEPEST_ELEMENT], depth = 0;
  do {
    if (take_text(&text, "</")) {
      if (depth == 0 || take_word(&text, elements, ">") != open[--depth]) return false;
      text++;
    } else if (take_text(&text, "<")) {
      int element = take_word(&text, elements, " />");
      if (element < 0 || depth == DEEPEST_ELEMENT || !take_attributes(&text)) return false;
      if (take_text(&text, "/>")) continue;
      if (!take_text(&text, ">")) return false;
      open[depth++] = element;
    } else if (!take_character(&text, end)) {
      return false;
    }
  } while (depth > 0 && text < end);
  return depth == 0 && text + strspn(text, "\n") == end;
}

PanelSize measure_panel(const char *svg, int64_t length) {
  const char *text = svg;
  if (!take_text(&text, SVG_START) || !is_plot_markup(svg, svg + length)) return (PanelSize){0};
  char *rest;
  long width = strtol(text, &rest, 10);
  text = rest;
  long height = take_text(&text, "\" height=\"") ? strtol(text, NULL, 10) : 0;
  if (min_int(width, height) < 1 || max_int(width, height) > LARGEST_PANEL) return (PanelSize){0};
  return (PanelSize){(int)width, (int)height};
}

void plot_grid(Task *task, sqlite3_str *out, const char *panels, const PanelSize *sizes, int count,
               int per_row) {
  if (count == 0) {
    plot_boxes(task, out, NULL, 0, "", 1);
    return;
  }
  // Each column is as wide as its widest panel, and each row as high as its highest.
  int lefts[MAX_PANELS + 1] = {0}, tops[MAX_PANELS + 1] = {0};
  for (int i = 0; i < count; i++) {
    int *width = &lefts[i % per_row + 1], *height = &tops[i / per_row + 1];
    *width = (int)max_int(*width, sizes[i].width);
    *height = (int)max_int(*height, sizes[i].height);
  }
  for (int i = 1; i <= MAX_PANELS; i++) {
    lefts[i] += lefts[i - 1];
    tops[i] += tops[i - 1];
  }
  svg_begin(out, lefts[MAX_PANELS], tops[MAX_PANELS]);
  for (int i = 0; i < count; i++, panels = strchr(panels, 0) + 1) {
    sqlite3_str_appendf(out, "<g transform=\"translate(%d %d)\">\n%s</g>\n", lefts[i % per_row],
                        tops[i / per_row], panels);
  }
  svg_end(out);
}
