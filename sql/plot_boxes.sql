-- A grid of box plots, one for each column.
.load ./outlier
.import --csv sql/data/ozone.csv ozone

SELECT writefile('build/boxes.svg', plot_grid(svg)) > 0 AS written FROM (
  SELECT plot_box(ozone, NULL, 'Ozone') AS svg FROM ozone UNION ALL
  SELECT plot_box(pressure_height, NULL, 'Pressure height') FROM ozone UNION ALL
  SELECT plot_box(wind, NULL, 'Wind') FROM ozone UNION ALL
  SELECT plot_box(humidity, NULL, 'Humidity') FROM ozone UNION ALL
  SELECT plot_box(inversion_temp, NULL, 'Inversion temperature') FROM ozone UNION ALL
  SELECT plot_box(visibility, NULL, 'Visibility') FROM ozone
);
