# Prints R's best time for a job, reading included: Rscript peers.R JOB DATABASE TABLE.
# Prints nothing if R has no such job, and "absent" without RSQLite.
outside_box <- function(x) {
  q <- quantile(x, c(0.25, 0.75), names = FALSE)
  x < q[1] - 1.5 * diff(q) | x > q[2] + 1.5 * diff(q)
}

jobs <- list(
  quantile = function(d) quantile(d$x, 0.9),
  quartiles = function(d) IQR(d$x),
  sigma = function(d) mean(d$x) - 3 * sd(d$x),
  mad = function(d) median(d$x) + 3 * mad(d$x),
  outliers = function(d) outside_box(d$x),
  grouped_outliers = function(d) ave(d$x, d$g, FUN = outside_box),
  ols = function(d) lm(y ~ a + b + c, d),
  influence = function(d) cooks.distance(lm(y ~ a + b + c, d))
)

arguments <- commandArgs(trailingOnly = TRUE)
job <- jobs[[arguments[1]]]
if (!requireNamespace("RSQLite", quietly = TRUE)) {
  cat("absent")
} else if (!is.null(job)) {
  db <- DBI::dbConnect(RSQLite::SQLite(), arguments[2])
  run <- function() job(DBI::dbReadTable(db, arguments[3]))
  cat(min(replicate(3, system.time(run())[["elapsed"]])))
}
