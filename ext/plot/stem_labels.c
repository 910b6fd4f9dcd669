#include "plot/stem_labels.h"

#include <stdlib.h>

enum { MAX_ID_LABELS = 60, ID_LABEL_EMS = 14 };

// In pixels.
enum { ID_LABEL_HEIGHT = 14, ID_LABEL_SIDE_GAP = 5, ID_LABEL_RISE = 12, MARK_RADIUS = 4 };

typedef struct {
  double left, top, right, bottom;
} Bounds;

typedef struct {
  const Chart *chart;
  const Marks *marks;
  Bounds taken[MAX_ID_LABELS];
  int count;
} LabelLayout;

static Bounds bounds_around(double x, double y, double half_width, double half_height) {
  return (Bounds){x - half_width, y - half_height, x + half_width, y + half_height};
}

static bool bounds_overlap(Bounds a, Bounds b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

// True if the place is within the area, and covers no label and no mark.
static bool is_free_place(const LabelLayout *layout, Bounds place) {
  const Chart *chart = layout->chart;
  if (place.left < chart->left || place.right > chart->right) return false;
  if (place.top < chart->top || place.bottom > chart->bottom) return false;
  for (int i = 0; i < layout->count; i++) {
    if (bounds_overlap(place, layout->taken[i])) return false;
  }
  for (int i = 0; i < layout->marks->count; i++) {
    const Mark *mark = &layout->marks->marks[i];
    Bounds disc = bounds_around(mark->x, mark->y, MARK_RADIUS, MARK_RADIUS);
    if (bounds_overlap(place, disc)) return false;
  }
  return true;
}

static void draw_stem_label(LabelLayout *layout, const Mark *mark, const char *id,
                            bool points_down) {
  // The best place first. `beyond` is 1 past the stem's tip, and -1 back towards its foot.
  static const struct {
    int right, beyond;
  } directions[] = {{0, 1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
  double half_width = FONT_SIZE * text_width(id, font_width) / 2 + 1;
  double past_tip = points_down ? ID_LABEL_RISE : -ID_LABEL_RISE;
  for (int i = 0; i < COUNT_OF(directions); i++) {
    double x = mark->x + directions[i].right * (half_width + ID_LABEL_SIDE_GAP);
    double y = mark->y + directions[i].beyond * past_tip;
    Bounds place = bounds_around(x, y, half_width, ID_LABEL_HEIGHT / 2.0);
    if (!is_free_place(layout, place)) continue;
    sqlite3_str *out = layout->chart->out;
    svg_rect(out, place.left, place.top, 2 * half_width, ID_LABEL_HEIGHT,
             "fill=\"#ffffff\" fill-opacity=\"0.8\"");
    svg_text(out, x, y + BASELINE_DROP, STYLE_CENTERED, id);
    layout->taken[layout->count++] = place;
    return;
  }
}

static int most_extreme_first(const void *first, const void *second) {
  const Mark *a = first;
  const Mark *b = second;
  if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
  return a->row - b->row;
}

void draw_stem_labels(const Chart *chart, const StemData *data, Marks *marks) {
  qsort(marks->marks, (size_t)marks->count, sizeof(Mark), most_extreme_first);
  LabelLayout layout = {.chart = chart, .marks = marks};
  for (int i = 0; i < min_int(marks->count, MAX_ID_LABELS); i++) {
    const Mark *mark = &marks->marks[i];
    Label id = data->ids.name_of(data->ids.context, mark->row);
    Label short_id = label_shortened(id.text, ID_LABEL_EMS, font_width);
    draw_stem_label(&layout, mark, short_id.text, data->stems[mark->row].value < 0);
  }
}
