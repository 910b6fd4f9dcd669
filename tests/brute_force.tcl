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

proc brute_distance {p q} {expr {sqrt([tcl::mathop::+ {*}[lmap a $p b $q {expr {($a - $b) ** 2}}]])}}

proc brute_distances {point points} {lsort -real [lmap other $points {brute_distance $point $other}]}

# For each of some points, the sorted {distance index} pairs of all of them.
proc brute_neighbors {points} {
    lmap p $points {
        set i -1
        lsort -real -index 0 [lmap q $points {list [brute_distance $p $q] [incr i]}]
    }
}

# The points are distinct. A neighbourhood ends at the k-th neighbour, unless `radii` are given.
proc brute_lof {neighbors k {radii {}}} {
    if {$radii eq ""} {set radii [lmap near $neighbors {lindex $near $k 0}]}
    set hoods [lmap near $neighbors radius $radii {
        lmap pair [lrange $near 1 end] {if {[lindex $pair 0] > $radius} break; set pair}
    }]
    set reaches [lmap hood $hoods radius $radii {
        set distances [lmap pair $hood {expr {max([lindex $pair 0], [lindex $radii [lindex $pair 1]])}}]
        expr {[llength $hood] ? [brute_mean $distances] : $radius}
    }]
    lmap hood $hoods reach $reaches {
        set ratios [lmap pair $hood {expr {$reach / [lindex $reaches [lindex $pair 1]]}}]
        expr {[llength $hood] ? [brute_mean $ratios] : 1}
    }
}

# The factors of the distinct points, in the order in which they first come. A neighbourhood also
# ends where it holds a tenth of the points, if that is beyond their spread.
proc brute_lof_of_copies {points k} {
    set distinct {}
    foreach point $points {if {$point ni $distinct} {lappend distinct $point}}
    set variance 0
    for {set d 0} {$d < [llength [lindex $points 0]]} {incr d} {
        set variance [expr {$variance + [brute_sd [lmap point $points {lindex $point $d}]] ** 2}]
    }
    set crowd [expr {max($k, [llength $points] / 10)}]
    set neighbors [brute_neighbors $distinct]
    set radii [lmap point $distinct near $neighbors {
        set to_crowd [lindex [brute_distances $point $points] $crowd]
        expr {min([lindex $near $k 0], max($to_crowd, sqrt($variance)))}
    }]
    brute_lof $neighbors $k $radii
}

# The mean distance to the k nearest of the sample, less one that is equal to the point.
proc brute_knn {point sample k} {
    set distances [brute_distances $point $sample]
    if {[lindex $distances 0] == 0} {set distances [lrange $distances 1 end]}
    brute_mean [lrange $distances 0 $k-1]
}

# The mean absolute deviation about the lower median, each capped at three times the 90th
# percentile of those that are not 0.
proc brute_robust_spread {values} {
    set median [lindex [lsort -real $values] [expr {([llength $values] - 1) / 2}]]
    set deviations [lmap x $values {expr {abs($x - $median)}}]
    set nonzero [lsort -real [lmap x $deviations {if {$x == 0} continue; set x}]]
    set cap [expr {3 * [lindex $nonzero [expr {int(0.9 * ([llength $nonzero] - 1))}]]}]
    brute_mean [lmap x $deviations {expr {min($x, $cap)}}]
}

# The mean length of a failed search among n keys, as the isolation forest approximates it.
proc brute_path_length {n} {
    expr {$n <= 2 ? $n - 1 : 2 * (log($n - 1) + 0.5772156649015329) - 2.0 * ($n - 1) / $n}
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
