# Made-up series, for the tests of outlier_series and outlier_events.

# A formula over i: a daily cycle at hourly rows, of amplitude 20 about 100.
set daily {100 + 20 * sine(i / 24.0)}
set hourly_time {1700000000 + 3600 * i}

# Makes t(i, ts, truth, x), where x is the truth plus normal noise, short of its far tails.
proc noisy_series {rows time truth {noise 1}} {
    fresh
    db function sine -returntype real {apply {{turns} {expr {sin(6.283185307179586 * $turns)}}}}
    generate signal $rows "i, $time AS ts, $truth AS truth"
    db eval "CREATE TABLE t AS SELECT *, truth + $noise * max(-3.5, min(normal(), 3.5)) AS x FROM signal"
}

proc flagged {{options 1}} {
    db eval "SELECT i FROM outlier_series('t', 'ts', 'x') JOIN t ON t.rowid = row_id
             WHERE is_outlier AND $options ORDER BY i"
}

# The greatest distance of a replacement from the truth.
proc worst_replacement {} {
    db onecolumn {SELECT max(abs(replacement - truth)) FROM outlier_series('t', 'ts', 'x')
                  JOIN t ON t.rowid = row_id WHERE side IS NOT NULL}
}
