-- A column before and after cleaning, side by side on one axis.
.load ./outlier
.import --csv sql/data/ozone.csv ozone

SELECT writefile('build/before_after.svg',
                 plot_box(x, stage, 'Visibility', json_object('x_label', 'miles'))) > 0 AS written FROM (
  SELECT 'as measured' AS stage, visibility AS x FROM ozone UNION ALL
  SELECT 'clipped to the fences', impute(iqr_fit(visibility) OVER (), visibility, 'clip') FROM ozone
);
