# Writes values.txt, the reference values for the tests. Run it from the project's root:
#   Rscript tests/reference/generate.R
# It needs the robustbase and dbscan packages.
options(mc_doScale_quiet = TRUE)
out <- file("tests/reference/values.txt", "w")
emit <- function(name, values) {
  cat(name, " {", paste(sprintf("%.12g", as.numeric(values)), collapse = " "), "}\n",
      sep = "", file = out)
}
sample_data <- function(name) read.csv(file.path("sql/data", paste0(name, ".csv")))

# Each rule gives its fences, the anchors of its score, and its spread.
box <- function(ends, k) c(ends + c(-1, 1) * k * diff(ends), ends, diff(ends))
about <- function(center, spread, k) c(center + c(-1, 1) * k * spread, center, center, spread)

gesd_kept <- function(x, level) {
  kept <- rest <- x
  for (i in seq_len(max(1, length(x) %/% 10))) {
    n <- length(rest)
    z <- abs(rest - mean(rest)) / sd(rest)
    t <- qt(1 - level / (2 * n), n - 2)
    rest <- rest[-which.max(z)]
    if (max(z) > (n - 1) * t / sqrt((n - 2 + t^2) * n)) kept <- rest
  }
  kept
}

rules <- list(
  iqr = function(x, k = 1.5) box(quantile(x, c(0.25, 0.75)), k),
  sigma = function(x, k = 3) about(mean(x), sd(x), k),
  mad = function(x, k = 3) about(median(x), mad(x), k),
  quantile = function(x, k = 0.05) box(quantile(x, c(k, 1 - k)), 0),
  hinge = function(x, k = 1.5) box(fivenum(x)[c(2, 4)], k),
  adjbox = function(x, k = 1.5) {
    c(robustbase::adjboxStats(x, k)$fence, box(fivenum(x)[c(2, 4)], 0)[3:5])
  },
  gesd = function(x, k = 0.05) {
    kept <- gesd_kept(x, k)
    c(range(kept), about(mean(kept), sd(kept), 0)[3:5])
  }
)

emit_rule <- function(name, rule, x) {
  f <- rule(x)
  far <- x < f[1] | x > f[2]
  probes <- quantile(x, c(0, 0.1, 0.5, 0.9, 1), type = 1)
  emit(paste0(name, "/fences"), c(f[1:2], rule(x, 0.25)[1:2], sum(far)))
  emit(paste0(name, "/outliers"), x[far])
  emit(paste0(name, "/scores"), (pmin(probes - f[3], 0) + pmax(probes - f[4], 0)) / f[5])
  emit(paste0(name, "/fit"), c(length(x), sum(far), f[1:2], mean(x), sd(x),
                               quantile(x, c(0.5, 0.25, 0.75, 0.05, 0.95)), mean(x[!far])))
}

columns <- c("ozone/pressure_height", "ozone/visibility", "ozone/inversion_temp", "cars/dist",
             "delivery/time", "hbk/y")
for (column in columns) {
  x <- as.numeric(na.omit(sample_data(dirname(column))[[basename(column)]]))
  emit(paste0(column, "/statistics"), c(IQR(x), mad(x, constant = 1), sd(x), median(x)))
  emit(paste0(column, "/quantiles"),
       sapply(1:9, function(type) quantile(x, c(0, 0.01, 0.1, 0.37, 0.5, 0.75, 1), type = type)))
  for (rule in names(rules)) emit_rule(paste0(column, "/", rule), rules[[rule]], x)
}

models <- list(cars_lever = dist ~ speed, cars_pull = dist ~ speed,
               delivery = time ~ cases + distance, longley = employed ~ . - seq,
               ozone = ozone ~ pressure_height + humidity)
for (name in names(models)) {
  fit <- lm(models[[name]], sample_data(name), na.action = na.exclude)
  n <- nobs(fit)
  p <- fit$rank
  gaps <- is.na(residuals(fit))
  measures <- list(
    fitted = fitted(fit), residual = residuals(fit), leverage = hatvalues(fit),
    rstandard = rstandard(fit), rstudent = rstudent(fit), cooks_d = cooks.distance(fit),
    dffits = dffits(fit), covratio = covratio(fit),
    p_bonferroni = pmin(1, 2 * n * pt(-abs(rstudent(fit)), n - p - 1))
  )
  for (measure in names(measures)) {
    emit(paste0(name, "/", measure), head(ifelse(gaps, NA, measures[[measure]]), 60))
  }
  emit(paste0(name, "/dfbetas"), t(dfbetas(fit)[which(!gaps)[1:10], ]))
  emit(paste0(name, "/model"), c(n, sum(gaps), p, coef(summary(fit))[, 1:2], sigma(fit),
                                 summary(fit)$r.squared, 2 * p / n, 4 / (n - p - 2),
                                 2 * sqrt(p / n)))
}

hbk <- as.matrix(sample_data("hbk")[c("x1", "x2", "x3")])
emit("hbk/mahalanobis", mahalanobis(hbk, colMeans(hbk), cov(hbk)))
emit("hbk/lof", dbscan::lof(scale(hbk), minPts = 21))
reach <- dbscan::kNNdist(scale(hbk), 5)
emit("hbk/dbscan", rbind(reach, dbscan::dbscan(scale(hbk), box(quantile(reach, 1:3 / 4)[-2], 3)[2],
                                               minPts = 6)$cluster))
emit("cars/dbscan", dbscan::dbscan(sample_data("cars")[-1], eps = 5, minPts = 3)$cluster)
close(out)
