# Writes regression.txt, the reference values for coefficients.test and robust.test. Run it from
# the project's root, with robustbase 0.99 or later:
#   Rscript tests/reference/regression.R
# tests/regression_cases.tcl makes the same tables and models in SQL.
out <- file("tests/reference/regression.txt", "w")
emit <- function(name, values) {
  if (is.numeric(values)) values <- sprintf("%.10g", values)
  cat(name, " {", paste(values, collapse = " "), "}\n", sep = "", file = out)
}

jobs <- read.csv("sql/data/prestige.csv")
jobs$seq <- seq_len(nrow(jobs))
jobs$band <- pmin(jobs$income %/% 4000, 2) * 5
jobs$with_solo <- ifelse(jobs$seq == 5, "solo", jobs$type)
jobs$solo_first <- ifelse(jobs$seq == 5, "alone", jobs$type)
jobs$twice <- 2 * jobs$education
jobs$is_wc <- as.numeric(jobs$type == "wc")
jobs$none_for_wc <- ifelse(jobs$type == "wc", 0, 1 + jobs$women)
jobs$band <- factor(jobs$band)

# More rows than lmrob() searches at once. A fifth are outliers, half of them far out in a.
i <- as.numeric(seq_len(6000))
many <- data.frame(a = (i * i) %% 1009 + (i %% 10 == 0) * 3000, b = (i * 7919) %% 101,
                   k = letters[1 + (i * i * i) %% 10007 %% 6])
many$y <- 2 * ((i * i) %% 1009) - 3 * many$b + 40 * (i * i * i) %% 10007 %% 6 +
  (i * i * 31) %% 211 + (i * i * i) %% 223 + (i %% 10 == 5) * 2000

case <- function(predictors, data = jobs, weights = NULL, response = "prestige") {
  list(formula = reformulate(predictors, response), data = data, weights = weights)
}
cases <- list(
  category = case(c("education", "type", "income")),
  two_categories = case(c("band", "education", "type")),
  categories_alone = case("type"),
  zero_weights = case(c("education", "income", "type"), weights = jobs$women),
  level_of_one_row = case(c("education", "with_solo")),
  baseline_of_one_row = case(c("education", "solo_first")),
  collinear = case(c("education", "twice", "is_wc", "type", "income")),
  level_without_weight = case(c("education", "type"), weights = jobs$none_for_wc),
  lacks_baseline = case(c("income", "type"), jobs[jobs$education > 11, ]),
  lacks_last_level = case(c("income", "type"), jobs[jobs$education < 9 | jobs$education > 13, ]),
  many_rows = case(c("a", "b", "k"), many, response = "y")
)

# Estimate, standard error, t, p and the interval, term after term.
coefficient_table <- function(fit) {
  estimates <- coef(fit)
  errors <- estimates
  errors[!is.na(estimates)] <- coef(summary(fit))[names(na.omit(estimates)), 2]
  t_values <- estimates / errors
  margins <- qt(0.975, fit$df.residual) * errors
  c(rbind(estimates, errors, t_values, 2 * pt(-abs(t_values), fit$df.residual),
          estimates - margins, estimates + margins))
}
first_rows <- function(values) head(values, 40)

# lmrob()'s search is random and can stop at a local minimum, so the best of several stands.
best_lmrob <- function(arguments) {
  tries <- lapply(1:5, function(seed) {
    set.seed(seed)
    suppressWarnings(do.call(robustbase::lmrob, c(arguments, max.it = 500, k.max = 1000)))
  })
  tries[[which.min(sapply(tries, sigma))]]
}

for (name in names(cases)) {
  key <- function(part) paste0(name, "/", part)
  fit <- do.call(lm, cases[[name]])
  emit(key("lm"), coefficient_table(fit))
  emit(key("totals"), c(nobs(fit), summary(fit)$r.squared, sigma(fit)))

  weights <- if (is.null(weights(fit))) rep(1, length(fitted(fit))) else weights(fit)
  names(weights) <- names(fitted(fit))
  counted <- names(weights)[weights > 0]
  measures <- cbind(hatvalues(fit)[counted], rstudent(fit)[counted], cooks.distance(fit)[counted],
                    dffits(fit)[counted], covratio(fit)[counted])
  measures[measures[, 1] > 1 - 1e-12, -1] <- NA
  emit(key("fitted"), first_rows(fitted(fit)))
  emit(key("influence"), c(t(first_rows(measures))))
  emit(key("dfbetas"), dfbetas(fit)[1, ])

  weights[counted[which(measures[, 3] > 4 / (fit$df.residual - 2))]] <- 0
  emit(key("without"), coef(lm.wfit(model.matrix(fit), model.response(fit$model), weights)))

  robust <- best_lmrob(cases[[name]])
  emit(key("lmrob"), coefficient_table(robust))
  emit(key("scale"), sigma(robust))
  emit(key("robust_fitted"), first_rows(fitted(robust)))
  emit(key("robust_weights"), first_rows(robust$rweights))
}

hbk <- read.csv("sql/data/hbk.csv")
emit("hbk/lmrob", coefficient_table(best_lmrob(list(y ~ x1 + x2 + x3, hbk))))
close(out)
