# Writes the numeric columns of some public data sets into a database, as c0, c1, ...:
#   Rscript imputation.R DATABASE
# The help page of each data set, in its R package, credits its source.
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])
packages <- c(
  Boston = "MASS", Cars93 = "MASS", cpus = "MASS", crabs = "MASS", quakes = "datasets",
  swiss = "datasets", Glass = "mlbench", Ozone = "mlbench", Vehicle = "mlbench", Vowel = "mlbench"
)
for (name in names(packages)) {
  frame <- get(data(list = name, package = packages[[name]]))
  numbers <- na.omit(Filter(is.numeric, frame))
  numbers[] <- lapply(numbers, as.numeric)
  names(numbers) <- paste0("c", seq_along(numbers) - 1)
  DBI::dbWriteTable(db, name, numbers, overwrite = TRUE)
}
