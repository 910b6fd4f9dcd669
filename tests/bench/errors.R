# Writes the numeric columns of every data frame of 150 rows or more in some R packages into a
# database, as c0, c1, ...:
#   Rscript errors.R DATABASE
# The help page of each data set credits its source. A package that is not installed is skipped.
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])
packages <- c("datasets", "MASS", "carData", "mlbench", "AER", "survival", "boot")
for (package in intersect(packages, rownames(installed.packages()))) {
  for (name in grep(" ", data(package = package)$results[, "Item"], invert = TRUE, value = TRUE)) {
    frame <- get(data(list = name, package = package))
    if (!is.data.frame(frame) || nrow(frame) < 150) next
    numbers <- Filter(function(column) is.numeric(column) && is.null(dim(column)), as.list(frame))
    if (length(numbers) == 0) next
    names(numbers) <- paste0("c", seq_along(numbers) - 1)
    table <- data.frame(lapply(numbers, as.numeric))
    DBI::dbWriteTable(db, paste0(package, "_", name), table, overwrite = TRUE)
  }
}
