# Writes public series from R's packages to a database: Rscript series.R DATABASE
# Each package credits the sources of its data.
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])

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

invisible(suppressMessages(loadNamespace("forecast")))
all_series <- do.call(rbind, lapply(names(packages), export_series))
DBI::dbWriteTable(db, "series", all_series, overwrite = TRUE)
