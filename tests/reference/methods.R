# Writes methods.txt, the reference values for tests/methods.test. Run it from the project's root:
#   Rscript tests/reference/methods.R
# It needs robustbase 0.99 or later, since earlier releases used another consistency factor.
stopifnot(packageVersion("robustbase") >= "0.99")
out <- file("tests/reference/methods.txt", "w")
emit <- function(name, values) {
  cat(name, " {", paste(sprintf("%.12g", values), collapse = " "), "}\n", sep = "", file = out)
}
emit_mcd <- function(name, columns) {
  x <- as.matrix(read.csv(file.path("sql/data", paste0(name, ".csv")))[columns])
  set.seed(1)
  fit <- robustbase::covMcd(x)
  emit(paste(c(name, columns), collapse = "/"), mahalanobis(x, fit$center, fit$cov))
}
emit_mcd("hbk", c("x1", "x2", "x3"))
emit_mcd("delivery", c("cases", "distance"))
emit_mcd("delivery", "time")
close(out)
