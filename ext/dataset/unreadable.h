// Saying why a cell of a column could not be read, and what to do about it.
#ifndef OUTLIER_DATASET_UNREADABLE_H
#define OUTLIER_DATASET_UNREADABLE_H

#include "dataset/dataset.h"

typedef struct {
  char cause[96];   // follows the cell: "is not a number"
  char remedy[256]; // never one that changes the table
} CellProblem;

// The cell is unreadable.
INTERNAL CellProblem problem_of_cell(const Column *column, Cell cell, int64_t row);

// Of a cell such as '2100 - 2850'; NaN for any other.
INTERNAL double middle_of_range(const Column *column, Cell cell);

// The row that best shows what is wrong with a column that has unreadable cells.
INTERNAL int64_t first_problem_row(const Column *column, GroupRows rows);

// Fails if the column has an unreadable cell.
INTERNAL void refuse_unreadable(Task *task, const Dataset *data, const Column *column);

#endif
