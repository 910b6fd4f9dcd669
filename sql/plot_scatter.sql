-- The fitted line with and without a suspect point.
.load ./outlier
.import --csv sql/data/cars_pull.csv cars

SELECT writefile('build/scatter.svg',
                 plot_scatter(speed, dist, i.cooks_d > 0.5, 'Stopping distance by speed',
                              json_object('x_label', 'speed (mph)', 'y_label', 'distance (ft)'))) > 0 AS written
FROM cars JOIN ols_influence('cars', 'dist', 'speed') AS i ON i.row_id = cars.rowid;
