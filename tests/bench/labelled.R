# Writes three of mlbench's data sets into a database, with their rare classes as `outlier`:
#   Rscript labelled.R DATABASE
# Shuttle and Satellite are from the Statlog project, BreastCancer from W. H. Wolberg, all by way
# of the UCI Machine Learning Repository.
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])
from_mlbench <- function(name) get(data(list = name, package = "mlbench"))
write_set <- function(name, features, outlier) {
  features[] <- lapply(features, function(x) as.numeric(as.character(x)))
  names(features) <- paste0("c", seq_along(features) - 1)
  DBI::dbWriteTable(db, name, cbind(features, outlier = as.integer(outlier)), overwrite = TRUE)
}

# The second-largest class is neither usual nor rare, and is left out.
shuttle <- subset(from_mlbench("Shuttle"), Class != "High")
write_set("Shuttle", shuttle[1:9], shuttle$Class != "Rad.Flow")
satellite <- from_mlbench("Satellite")
rarest <- names(sort(table(satellite$classes)))[1:3]
write_set("Satellite", satellite[1:36], satellite$classes %in% rarest)
cancer <- na.omit(from_mlbench("BreastCancer"))
write_set("BreastCancer", cancer[2:10], cancer$Class == "malignant")
