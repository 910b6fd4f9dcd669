// Writing the ids beside the marks of an index plot, where there is room.
#ifndef OUTLIER_PLOT_STEM_LABELS_H
#define OUTLIER_PLOT_STEM_LABELS_H

#include "plot/marks.h"
#include "plot/plots.h"

// The most extreme rows choose first among the places around their marks, and one that finds none
// free is named by its tooltip alone. Sorts the marks into that order.
INTERNAL void draw_stem_labels(const Chart *chart, const StemData *data, Marks *marks);

#endif
