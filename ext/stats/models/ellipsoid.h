// The mean and covariance of some points, and squared Mahalanobis distances by them.
//
// The covariance is held as L D L', with ones on the diagonal of L. So each dimension is an *axis*:
// the residual of its coordinate, once the residuals of the earlier axes have explained what they
// can. An axis is *flat* if the points have no such residual: they lie on a plane.
#ifndef OUTLIER_STATS_MODELS_ELLIPSOID_H
#define OUTLIER_STATS_MODELS_ELLIPSOID_H

#include "base/byte_stream.h"
#include "stats/neighbors/points.h"

typedef struct {
  double center;
  double sd;        // of the residual; 0 if the axis is flat
  double tolerance; // on a flat axis, a larger residual is off the plane
} EllipsoidAxis;

typedef struct {
  int dimensions;
  int rank; // the axes that are not flat
  EllipsoidAxis *axes;
  double *slopes; // L below its diagonal, by rows
} Ellipsoid;

// Makes room in the arena. False on failure.
INTERNAL bool ellipsoid_begin(Task *task, Ellipsoid *ellipsoid, int dimensions);
INTERNAL void ellipsoid_copy(Ellipsoid *to, const Ellipsoid *from);

// Makes an axis independent of the earlier ones.
INTERNAL void ellipsoid_set_axis(Ellipsoid *ellipsoid, int axis, double center, double sd);

// The memory that ellipsoid_fit() works in, from the arena.
INTERNAL double *ellipsoid_workspace(Task *task, int dimensions);

// Fits to one or more of the points. False on failure.
INTERNAL bool ellipsoid_fit(Task *task, Ellipsoid *ellipsoid, const Points *points, GroupRows rows,
                            double *workspace);

// The same for all the points, with a workspace of its own.
INTERNAL bool ellipsoid_fit_all(Task *task, Ellipsoid *ellipsoid, const Points *points);

// Gives an sd to each flat axis on which some of the points are off the plane: that of a normal
// distribution with their mean absolute residual. So a rare departure is far, and a common one is
// not.
INTERNAL void ellipsoid_widen(Task *task, Ellipsoid *ellipsoid, const Points *points);

// A distance is infinite only off the plane. `out` has room for whole tiles.
INTERNAL void ellipsoid_distances(Task *task, const Ellipsoid *ellipsoid, const Points *points,
                                  double *out);
INTERNAL double ellipsoid_distance(const Ellipsoid *ellipsoid, const double *point);

INTERNAL double ellipsoid_covariance(const Ellipsoid *ellipsoid, int a, int b);

// Fills each coordinate's standard deviation, and the matrix of their correlations. The row and
// the column of a coordinate that does not vary are 0.
INTERNAL void ellipsoid_correlations(const Ellipsoid *ellipsoid, double *sds, double *correlations);

// The point whose residuals are `z` standard deviations.
INTERNAL void ellipsoid_point(const Ellipsoid *ellipsoid, const double *z, double *point);

// Decoding begins the ellipsoid.
INTERNAL void ellipsoid_encode(const Ellipsoid *ellipsoid, ByteWriter *writer);
INTERNAL void ellipsoid_decode(Task *task, Ellipsoid *ellipsoid, int dimensions,
                               ByteReader *reader);

#endif
