# R's side of series.py:
#   Rscript series.R export DATABASE     writes public series from R's packages to a database
#   Rscript series.R clean DATABASE      repairs each series of the table `trials` with forecast
# Each package credits the sources of its data.
arguments <- commandArgs(trailingOnly = TRUE)
db <- DBI::dbConnect(RSQLite::SQLite(), arguments[2])

seconds_per_year <- 365.25 * 86400
packages <- c(
  AirPassengers = "datasets", co2 = "datasets", nottem = "datasets", UKDriverDeaths = "datasets",
  USAccDeaths = "datasets", ldeaths = "datasets", UKgas = "datasets", Nile = "datasets",
  treering = "datasets", gas = "forecast", wineind = "forecast", woolyrnq = "forecast",
  taylor = "forecast"
)

# `periods` are in rows, for the tools that must be told them.
export_series <- function(name) {
  x <- getExportedValue(packages[[name]], name)
  periods <- if (inherits(x, "msts")) attr(x, "msts") else frequency(x)
  step <- if (name == "taylor") 1800 else seconds_per_year / frequency(x)
  data.frame(name, periods = paste(periods, collapse = " "), t = step * seq_along(x), x = c(x))
}

clean_series <- function(trial) {
  periods <- as.numeric(strsplit(trial$periods[1], " ")[[1]])
  x <- ts(trial$x, frequency = periods[1])
  if (length(periods) > 1) x <- forecast::msts(trial$x, periods)
  start <- Sys.time()
  found <- forecast::tsoutliers(x)
  seconds <- as.numeric(Sys.time() - start, units = "secs")
  # The first row holds the time, as there may be no outliers.
  data.frame(
    trial = trial$trial[1], position = c(NA, found$index - 1),
    replacement = c(seconds, found$replacements)
  )
}

invisible(loadNamespace("forecast"))
if (arguments[1] == "export") {
  all_series <- do.call(rbind, lapply(names(packages), export_series))
  DBI::dbWriteTable(db, "series", all_series, overwrite = TRUE)
} else {
  trials <- DBI::dbReadTable(db, "trials")
  repairs <- do.call(rbind, lapply(split(trials, trials$trial), clean_series))
  DBI::dbWriteTable(db, "repairs", repairs, overwrite = TRUE)
}
