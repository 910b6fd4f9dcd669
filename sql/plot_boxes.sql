-- A grid of box plots, one for each column.
.load ./outlier
.import --csv sql/data/ozone.csv ozone

SELECT writefile('build/boxes.svg', plot_grid(svg)) > 0 AS written FROM (
  SELECT plot_box(ozone, NULL, 'Ozone', '{"x_label": "daily peak of the hourly mean"}') AS svg FROM ozone UNION ALL
  SELECT plot_box(pressure_height, NULL, 'Pressure height', '{"x_label": "metres"}') FROM ozone UNION ALL
  SELECT plot_box(wind, NULL, 'Wind', '{"x_label": "miles an hour"}') FROM ozone UNION ALL
  SELECT plot_box(humidity, NULL, 'Humidity', '{"x_label": "%"}') FROM ozone UNION ALL
  SELECT plot_box(inversion_temp, NULL, 'Inversion temperature', '{"x_label": "°F"}') FROM ozone UNION ALL
  SELECT plot_box(visibility, NULL, 'Visibility', '{"x_label": "miles"}') FROM ozone
);
