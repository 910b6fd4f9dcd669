-- Watch a stream: judge the newest reading by the trend and seasons of those before it.
.load ./outlier
.mode column
.headers on
.import --csv sql/data/airline.csv airline

-- Only the recent past is read, so the cost stays the same as the table grows.
CREATE TEMP VIEW recent AS SELECT * FROM airline ORDER BY month DESC LIMIT 72;
CREATE TEMP VIEW newest AS
SELECT time, value, round(expected) AS expected, is_outlier
FROM outlier_series('recent', 'month', 'passengers') WHERE key_column = 'month'
ORDER BY time DESC LIMIT 1;

INSERT INTO airline VALUES ('1961-01-01', 445);
SELECT * FROM newest;

-- An ordinary number for July, but not for February.
INSERT INTO airline VALUES ('1961-02-01', 610);
SELECT * FROM newest;
