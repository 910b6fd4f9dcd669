// |x - y|^2 = |x|^2 + |y|^2 - 2 x.y, in floats. Its error is under (dimensions + 8) 2^-22 times
// |x|^2 + |y|^2. Overflow gives NaN or infinity, and a NaN passes the test.
#include "stats/neighbors/screen.h"

#include "stats/scale.h"

void screen_begin(Screen *screen, const double *box, int dimensions) {
  double widest = 0;
  for (int d = 0; d < dimensions; d++) {
    screen->centre[d] = (box[d] + box[dimensions + d]) / 2;
    widest = max_real(widest, box[dimensions + d] - box[d]);
  }
  screen->dimensions = dimensions;
  screen->scale = scale_for(widest);
}

void roughen_tile(const Screen *screen, const double *tile, RoughTile *rough) {
  float norms[TILE] = {0};
  double scale = screen->scale;
  for (int d = 0; d < screen->dimensions; d++, tile += TILE) {
    double centre = screen->centre[d];
    for (int i = 0; i < TILE; i++) {
      float x = rough->coordinates[d][i] = (float)((tile[i] - centre) * scale);
      norms[i] += x * x;
    }
  }
  float lessened = 1 - (float)(screen->dimensions + 8) * 0x1p-21F;
  for (int i = 0; i < TILE; i++) rough->norms[i] = norms[i] * lessened;
}

VECTORIZED static uint32_t screen_with_vectors(const Screen *screen, const RoughTile *home,
                                               const double *bounds, const RoughTile *other) {
  enum { AT_ONCE = 4 }; // other points, whose sums then do not wait on one another
  float limits[TILE];
  uint32_t near[TILE] = {0}, bits = 0;
  for (int i = 0; i < TILE; i++) {
    limits[i] =
        (float)(bounds[i] * screen->scale * screen->scale * 1.00001 + 1e-30) - home->norms[i];
  }
  for (int first = 0; first < TILE; first += AT_ONCE) {
    float dots[AT_ONCE][TILE];
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        dots[j][i] = home->coordinates[0][i] * other->coordinates[0][first + j];
      }
    }
    for (int d = 1; d < screen->dimensions; d++) {
      for (int j = 0; j < AT_ONCE; j++) {
        float y = other->coordinates[d][first + j];
        for (int i = 0; i < TILE; i++) dots[j][i] += home->coordinates[d][i] * y;
      }
    }
    for (int j = 0; j < AT_ONCE; j++) {
      for (int i = 0; i < TILE; i++) {
        near[i] |= !(other->norms[first + j] - 2 * dots[j][i] > limits[i]);
      }
    }
  }
  for (int i = 0; i < TILE; i++) bits |= near[i] << i;
  return bits;
}

uint32_t screen_tiles(const Screen *screen, const RoughTile *home, const double *bounds,
                      const RoughTile *other) {
  return screen_with_vectors(screen, home, bounds, other);
}
