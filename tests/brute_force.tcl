# The definitions, written the slow and obvious way, for property tests.

proc brute_quantile {sorted p} {
    set position [expr {([llength $sorted] - 1) * $p}]
    set below [lindex $sorted [expr {int($position)}]]
    expr {$below + ([lindex $sorted [expr {int(ceil($position))}]] - $below) * fmod($position, 1)}
}

proc brute_mad {sorted} {
    set median [brute_quantile $sorted 0.5]
    brute_quantile [lsort -real [lmap x $sorted {expr {abs($x - $median)}}]] 0.5
}

proc brute_mean {values} {expr {[tcl::mathop::+ {*}$values] / double([llength $values])}}

proc brute_sd {values} {
    set n [llength $values]
    if {$n < 2} {return NULL}
    set mean [brute_mean $values]
    expr {sqrt([brute_mean [lmap x $values {expr {($x - $mean) ** 2}}]] * $n / ($n - 1))}
}

proc brute_medcouple {sorted} {
    set median [brute_quantile $sorted 0.5]
    if {[lindex $sorted 0] == $median || [lindex $sorted end] == $median} {
        return [expr {([lindex $sorted end] > $median) - ([lindex $sorted 0] < $median)}]
    }
    set ties 0
    foreach above $sorted {
        incr ties [expr {$above == $median}]
        foreach below $sorted {
            if {$below > $median || $above < $median || $above == $below} continue
            lappend kernels [expr {($above + $below - 2.0 * $median) / ($above - $below)}]
        }
    }
    set split [expr {$ties * ($ties - 1) / 2}]
    lappend kernels {*}[lrepeat $split -1] {*}[lrepeat $ties 0] {*}[lrepeat $split 1]
    set kernels [lsort -real $kernels]
    if {[llength $sorted] <= 100} {return [brute_quantile $kernels 0.5]}
    lindex $kernels [expr {([llength $kernels] - 1) / 2}]
}

# Cook's distance of the last of some (x, y) pairs, under a straight line.
proc brute_cooks_d {xs ys} {
    set n [llength $xs]
    set mean_x [brute_mean $xs]
    set mean_y [brute_mean $ys]
    set variance [brute_mean [lmap x $xs {expr {($x - $mean_x) ** 2}}]]
    set products [lmap x $xs y $ys {expr {($x - $mean_x) * ($y - $mean_y)}}]
    set slope [expr {[brute_mean $products] / $variance}]
    set squares [lmap x $xs y $ys {expr {($y - $mean_y - $slope * ($x - $mean_x)) ** 2}}]
    set h [expr {(1 + ([lindex $xs end] - $mean_x) ** 2 / $variance) / $n}]
    expr {[lindex $squares end] * ($n - 2) / ($n * [brute_mean $squares]) * $h / (2 * (1 - $h) ** 2)}
}

# For each of some points, the sorted {distance index} pairs of all of them.
proc brute_neighbors {points} {
    lmap p $points {
        set i -1
        lsort -real -index 0 [lmap q $points {
            list [expr {sqrt([tcl::mathop::+ {*}[lmap a $p b $q {expr {($a - $b) ** 2}}]])}] [incr i]
        }]
    }
}

# The points are distinct.
proc brute_lof {neighbors k} {
    set radii [lmap near $neighbors {lindex $near $k 0}]
    set hoods [lmap near $neighbors radius $radii {
        lmap pair [lrange $near 1 end] {if {[lindex $pair 0] > $radius} break; set pair}
    }]
    set reaches [lmap hood $hoods {
        brute_mean [lmap pair $hood {expr {max([lindex $pair 0], [lindex $radii [lindex $pair 1]])}}]
    }]
    lmap hood $hoods reach $reaches {
        brute_mean [lmap pair $hood {expr {$reach / [lindex $reaches [lindex $pair 1]]}}]
    }
}

# Each point's radius and cluster.
proc brute_dbscan {neighbors k eps} {
    set radii [lmap near $neighbors {lindex $near $k-1 0}]
    set clusters [lrepeat [llength $radii] NULL]
    for {set seed 0; set cluster 0} {$seed < [llength $radii]} {incr seed} {
        if {[lindex $clusters $seed] ne "NULL" || [lindex $radii $seed] > $eps} continue
        incr cluster
        for {set pending $seed} {[llength $pending]} {} {
            set pending [lassign $pending point]
            foreach pair [lindex $neighbors $point] {
                lassign $pair distance other
                if {$distance > $eps || [lindex $clusters $other] ne "NULL"} continue
                lset clusters $other $cluster
                if {[lindex $radii $other] <= $eps} {lappend pending $other}
            }
        }
    }
    join [lmap radius $radii cluster $clusters {list $radius $cluster}]
}
