-- A series inside the fences that follow its trend and seasons. The README's picture is this one.
.load ./outlier
.import --csv sql/data/airline.csv airline

-- Three typing errors. Each is an ordinary number, but not for its month.
UPDATE airline SET passengers = 283 WHERE month = '1952-05-01';
UPDATE airline SET passengers = 246 WHERE month = '1955-07-01';
UPDATE airline SET passengers = 481 WHERE month = '1958-02-01';

SELECT writefile('build/series.svg',
                 plot_series(time, value, low, high, 'Airline passengers, in thousands')) > 0 AS written
FROM outlier_series('airline', 'month', 'passengers');
