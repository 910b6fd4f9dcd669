# Prints the best time of one fit of data that R already holds: Rscript regression.R FIT FILE.
# FIT is lm or lmrob, and FILE a CSV with y and the predictors. Prints nothing without robustbase.
arguments <- commandArgs(trailingOnly = TRUE)
if (requireNamespace("robustbase", quietly = TRUE)) {
  fit <- list(lm = lm, lmrob = robustbase::lmrob)[[arguments[1]]]
  rows <- read.csv(arguments[2])
  run <- if (is.null(rows$g)) {
    function() summary(fit(y ~ ., rows))
  } else {
    function() lapply(split(rows[names(rows) != "g"], rows$g), function(d) summary(fit(y ~ ., d)))
  }
  first <- system.time(suppressWarnings(run()))[["elapsed"]]
  again <- if (first < 3) replicate(2, system.time(suppressWarnings(run()))[["elapsed"]])
  cat(min(first, again))
}
