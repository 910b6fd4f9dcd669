# What the tests of plans share.

set apply {outlier_apply('t', 'plan')}
set undo {outlier_undo('t', 'plan')}
set quarantine {outlier_quarantine('t', 'plan', 'odd')}
set stale {the table has changed since the plan was made, or is another table; if the plan is applied, undo it first, and otherwise make it again}

proc contents {} {
    lmap table [db eval {SELECT name FROM sqlite_master WHERE type = 'table' AND name <> 'notes'}] {
        set cells [db eval {SELECT 'quote("' || name || '")' FROM pragma_table_info($table)}]
        list $table [db eval "SELECT [join $cells ,] FROM \"$table\""]
    }
}

# A new database with a table t of eight ordinary values and two high ones, and a plan to clip those.
proc planned {definition {options 1} {values {10 11 12 13 14 15 16 17 98 99}}} {
    fresh
    db eval "CREATE TABLE t$definition"
    foreach value $values {db eval "INSERT INTO t(k, x) VALUES('k[incr i]', $value)"}
    db eval "CREATE TABLE plan AS SELECT * FROM outlier_cells('t', 'x', 'iqr') WHERE $options"
}

# The call fails alike on its own and inside the user's transaction, whose earlier work survives.
proc refuses {name call problem {outcome {this call changed nothing}}} {
    set message "[lindex [split $call (] 0]: $problem[expr {$outcome eq {} ? {} : "; $outcome"}]"
    test $name $call -setup [list set call $call] -body {
        db eval {CREATE TABLE IF NOT EXISTS notes AS SELECT 'lost' AS text}
        set before [contents]
        catch {db eval "SELECT $call"} alone
        db eval {BEGIN; UPDATE notes SET text = 'kept'}
        catch {db eval "SELECT $call"} nested
        set kept [db eval {COMMIT; SELECT text FROM notes; UPDATE notes SET text = 'lost'}]
        list $alone $nested $kept [expr {[contents] eq $before}]
    } -result [list $message $message kept 1]
}

set if_twice {if this statement made the call twice, as SQLite does for each row and each mention of its result,\
    the first call's writes stand}
set view_advice {a plan made from a view applies to its table only if the view passes on the key and the cells\
    unchanged and under their own names, as in SELECT rowid, x FROM t}
