// A quick test of which of a tile's points may have a neighbour in another tile. In many dimensions
// a tree's boxes rule out little, and this does the rest at a fraction of the cost of exact
// distances. It never misses a neighbour, so it changes no result.
#ifndef OUTLIER_STATS_NEIGHBORS_SCREEN_H
#define OUTLIER_STATS_NEIGHBORS_SCREEN_H

#include "stats/neighbors/points.h"
#include "stats/regression/factor.h"

// A tile in single precision, about a centre and in a unit that suit it.
typedef struct {
  float coordinates[MAX_MODEL_COLUMNS][TILE];
  float norms[TILE]; // squared, less all that rounding could add to a distance
} RoughTile;

typedef struct {
  int dimensions;
  double centre[MAX_MODEL_COLUMNS], scale;
} Screen;

// Suits the screen to the points in a box: its low corner, and then its high one.
INTERNAL void screen_begin(Screen *screen, const double *box, int dimensions);
INTERNAL void roughen_tile(const Screen *screen, const double *tile, RoughTile *rough);

// A bit for each home point that may be within its bound, a squared distance, of an other point.
INTERNAL uint32_t screen_tiles(const Screen *screen, const RoughTile *home, const double *bounds,
                               const RoughTile *other);

#endif
