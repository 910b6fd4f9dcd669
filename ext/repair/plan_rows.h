// Tying a plan to the rows of its table.
#ifndef OUTLIER_REPAIR_PLAN_ROWS_H
#define OUTLIER_REPAIR_PLAN_ROWS_H

#include "repair/plan.h"

// Reads the plan of this name, finds its rows, and makes sure that they are the ones that it was
// made from. A plan is closed whether or not it opened.
INTERNAL bool plan_open(Task *task, Plan *plan, Source *table, sqlite3_value *name, PlanUse use);

#endif
