# Writes some of mlbench's data sets into a database, with one kind of row marked as `outlier`:
#   Rscript labelled.R DATABASE
# All come by way of the UCI Machine Learning Repository, and mlbench's manual credits each source.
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
ionosphere <- from_mlbench("Ionosphere")
write_set("Ionosphere", ionosphere[c(1, 3:34)], ionosphere$Class == "bad")
glass <- from_mlbench("Glass")
write_set("Glass", glass[1:9], glass$Type == "6")

# Where no class is rare, all but a few rows of one are left out.
write_thinned <- function(name, features, outlier, count) {
  set.seed(1)
  rows <- sort(c(which(!outlier), sample(which(outlier), count)))
  write_set(name, features[rows, ], outlier[rows])
}
pima <- from_mlbench("PimaIndiansDiabetes")
write_thinned("Pima", pima[1:8], pima$diabetes == "pos", 50)
vehicle <- from_mlbench("Vehicle")
write_thinned("Vehicle", vehicle[1:18], vehicle$Class == "van", 30)
shapes <- subset(from_mlbench("LetterRecognition"), lettr %in% c("A", "B", "C", "D"))
write_thinned("Letters", shapes[-1], shapes$lettr == "D", 60)
