# Writes every data frame of 40 rows or more in some R packages into a database, as PACKAGE_NAME:
#   Rscript tables.R DATABASE
# Numbers stay numbers, and all else becomes text. The help page of each credits its source.
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])
as_cells <- function(column) {
  if (is.numeric(column)) as.vector(unclass(column)) else as.character(column)
}
for (package in c("datasets", "MASS", "carData", "mlbench", "AER", "survival", "boot")) {
  for (name in grep(" ", data(package = package)$results[, "Item"], invert = TRUE, value = TRUE)) {
    frame <- get(data(list = name, package = package))
    if (!is.data.frame(frame) || nrow(frame) < 40) next
    columns <- lapply(Filter(function(column) is.null(dim(column)), as.list(frame)), as_cells)
    names(columns) <- make.unique(tolower(names(columns)))
    table <- data.frame(columns, check.names = FALSE)
    DBI::dbWriteTable(db, paste0(package, "_", name), table, overwrite = TRUE)
  }
}
