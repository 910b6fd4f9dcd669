# Repairs each series of the table `trials` with forecast: Rscript tsoutliers.R DATABASE
db <- DBI::dbConnect(RSQLite::SQLite(), commandArgs(trailingOnly = TRUE)[1])

clean_series <- function(trial) {
  periods <- as.numeric(strsplit(trial$periods[1], " ")[[1]])
  x <- ts(trial$x, frequency = periods[1])
  if (length(periods) > 1) x <- forecast::msts(trial$x, periods)
  found <- forecast::tsoutliers(x)
  data.frame(
    trial = trial$trial[found$index], position = found$index - 1,
    replacement = as.numeric(found$replacements)
  )
}

invisible(suppressMessages(loadNamespace("forecast")))
trials <- DBI::dbReadTable(db, "trials")
repairs <- do.call(rbind, lapply(split(trials, trials$trial), clean_series))
DBI::dbWriteTable(db, "repairs", repairs, overwrite = TRUE)
