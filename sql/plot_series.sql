-- A series with its rolling fences. The README's picture is this one.
.load ./outlier
.import --csv sql/data/ozone.csv ozone

SELECT writefile('build/series.svg',
                 plot_series(date, x, low, high, 'Pressure height, Los Angeles')) > 0 AS written
FROM (
  SELECT printf('1976-%02d-%02d', month, day) AS date, pressure_height AS x,
         iqr_low(pressure_height) OVER month_around AS low,
         iqr_high(pressure_height) OVER month_around AS high
  FROM ozone WINDOW month_around AS (ORDER BY rowid ROWS BETWEEN 15 PRECEDING AND 15 FOLLOWING)
);
