// A grid copies its panels in as markup, so each is first checked to be a plot and nothing else.
// The text ends in a NUL, where every search here stops. Each take_ function moves *text past what
// it finds.
#include "base/utf8.h"
#include "plot/plots.h"
#include "plot/svg.h"

#include <stdlib.h>

enum { DEEPEST_ELEMENT = 32, LARGEST_PANEL = 5000000, NO_WORD = -1 };

// The elements that are open, by their indexes in SVG_ELEMENTS.
typedef struct {
  int elements[DEEPEST_ELEMENT];
  int depth;
} OpenElements;

static const char *const SVG_ELEMENTS[] = {"circle", "title", "line", "path", "text",
                                           "rect",   "g",     "desc", "svg",  NULL};

// clang-format off
static const char *const SVG_ATTRIBUTES[] = {
    "x", "y", "x1", "y1", "x2", "y2", "cx", "cy", "r", "d", "width", "height", "fill", "stroke",
    "stroke-width", "stroke-dasharray", "stroke-linejoin", "fill-opacity", "text-anchor",
    "font-size", "font-weight", "font-family", "viewBox", "role", "transform", "xmlns", NULL};
// clang-format on

// The index of the word that is next and is followed by one of `enders`, or NO_WORD.
static int take_word(const char **text, const char *const *words, const char *enders) {
  for (int i = 0; words[i]; i++) {
    size_t length = strlen(words[i]);
    if (strncmp(*text, words[i], length) != 0) continue;
    if (strspn(*text + length, enders) == 0) continue;
    *text += length;
    return i;
  }
  return NO_WORD;
}

static bool take_text(const char **text, const char *expected) {
  bool found = strncmp(*text, expected, strlen(expected)) == 0;
  if (found) *text += strlen(expected);
  return found;
}

// No value can hold a URL, but for the namespace.
static bool take_attribute_value(const char **text, const char *name) {
  if (strcmp(name, "xmlns") == 0) return take_text(text, "http://www.w3.org/2000/svg");
  bool is_transform = take_text(text, "translate(") || take_text(text, "rotate(");
  *text += strspn(*text, "0123456789.- ,#abcdefghijklmnopqrstuvwxyzAHLMV");
  return !is_transform || take_text(text, ")");
}

static bool take_attributes(const char **text) {
  bool seen[COUNT_OF(SVG_ATTRIBUTES)] = {0};
  while (take_text(text, " ") && **text != '/' && **text != '>') {
    int name = take_word(text, SVG_ATTRIBUTES, "=");
    if (name == NO_WORD || seen[name]) return false;
    seen[name] = true;
    if (!take_text(text, "=\"")) return false;
    if (!take_attribute_value(text, SVG_ATTRIBUTES[name])) return false;
    if (!take_text(text, "\"")) return false;
  }
  return true;
}

// What follows "<".
static bool take_start_tag(const char **text, OpenElements *open) {
  int element = take_word(text, SVG_ELEMENTS, " />");
  if (element == NO_WORD || open->depth == DEEPEST_ELEMENT) return false;
  if (!take_attributes(text)) return false;
  if (take_text(text, "/>")) return true;
  open->elements[open->depth++] = element;
  return take_text(text, ">");
}

// What follows "</".
static bool take_end_tag(const char **text, OpenElements *open) {
  if (open->depth == 0) return false;
  int innermost = open->elements[--open->depth];
  return take_word(text, SVG_ELEMENTS, ">") == innermost && take_text(text, ">");
}

static bool take_character(const char **text, const char *end) {
  static const char *const entities[] = {"&amp", "&lt", "&gt", "&quot", NULL};
  if (**text == '&') return take_word(text, entities, ";") != NO_WORD;
  int32_t character = utf8_next(text, end);
  return character == '\n' || (character != '>' && utf8_is_printable(character));
}

static bool take_tag_or_character(const char **text, const char *end, OpenElements *open) {
  if (take_text(text, "</")) return take_end_tag(text, open);
  if (take_text(text, "<")) return take_start_tag(text, open);
  return take_character(text, end);
}

// True for one whole element, followed by nothing but line breaks.
static bool is_plot_markup(const char *text, const char *end) {
  OpenElements open = {0};
  do {
    if (!take_tag_or_character(&text, end, &open)) return false;
  } while (open.depth > 0 && text < end);
  text += strspn(text, "\n");
  return open.depth == 0 && text == end;
}

// 0 unless a whole number from 1 to LARGEST_PANEL is next.
static int take_panel_length(const char **text) {
  char *end;
  long length = strtol(*text, &end, 10);
  *text = end;
  return length >= 1 && length <= LARGEST_PANEL ? (int)length : 0;
}

PanelSize measure_panel(const char *svg, int64_t length) {
  const PanelSize not_a_plot = {0};
  const char *text = svg;
  if (!take_text(&text, SVG_START) || !is_plot_markup(svg, svg + length)) return not_a_plot;
  int width = take_panel_length(&text);
  if (!take_text(&text, "\" height=\"")) return not_a_plot;
  int height = take_panel_length(&text);
  return width > 0 && height > 0 ? (PanelSize){width, height} : not_a_plot;
}
