// A quick test of which of a tile's points may have a neighbour in another tile. In many dimensions
// a tree's boxes rule out little, and this does the rest at a fraction of the cost of exact
// distances. It never misses a neighbour, so it changes no result.
#ifndef OUTLIER_STATS_NEIGHBORS_SCREEN_H
#define OUTLIER_STATS_NEIGHBORS_SCREEN_H

#include "stats/neighbors/points.h"

// A tile in single precision, relative to the screen's centre and scale.
typedef struct {
  float coordinates[MAX_MODEL_COLUMNS][TILE];
  float norms[TILE]; // squared, and lowered by the most that rounding can add to a distance
} FloatTile;

typedef struct {
  int dimensions;
  double centre[MAX_MODEL_COLUMNS], scale;
} Screen;

// Centres and scales the screen for a box, given as its low corner and then its high one.
INTERNAL void screen_begin(Screen *screen, const double *box, int dimensions);
INTERNAL void tile_to_floats(const Screen *screen, const double *tile, FloatTile *out);

// A bit for each home point that may be within its bound, a squared distance, of a point in
// `other`.
INTERNAL uint32_t screen_tiles(const Screen *screen, const FloatTile *home, const double *bounds,
                               const FloatTile *other);

#endif
