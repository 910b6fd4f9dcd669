// The HTML page on a table.
#ifndef OUTLIER_REPORT_REPORT_H
#define OUTLIER_REPORT_REPORT_H

#include "sql/registry.h"

INTERNAL void define_outlier_report(Registry *registry);

#endif
