# Three dqlite nodes on the loopback address, each with the extension. `leader` is a connection to
# the one that leads them.

source $here/hosts/dqlite_client.tcl

proc free_address {} {
    set listener [socket -server {} -myaddr 127.0.0.1 0]
    try {return 127.0.0.1:[lindex [fconfigure $listener -sockname] 2]} finally {close $listener}
}

# Repeats a script until it raises no error.
proc retry {script} {
    set deadline [expr {[clock seconds] + 90}]
    while {[catch {uplevel 1 $script} result]} {
        if {[clock seconds] > $deadline} {error "gave up waiting: $result"}
        after 100
    }
    return $result
}

# A node keeps its folder, so that it can be started again.
proc start_node {address args} {
    set ::processes($address) [open |[list env GO_DQLITE_MULTITHREAD=1 LD_PRELOAD=$::env(DQLITE_PRELOAD) \
        dqlite-demo --db $address --api 127.0.0.1:0 --dir $::scratch/dqlite {*}$args 2>> $::scratch/dqlite.log]]
}

proc kill_node {address} {
    exec sh -c {kill -KILL "$1"} sh [pid $::processes($address)]
    catch {close $::processes($address)}
    unset ::processes($address)
}

proc ask_node {address command} {
    set node [dqlite::connect $address]
    try {$command $node} finally {close $node}
}

proc find_leader {} {
    foreach address [array names ::processes] {
        if {[ask_node $address dqlite::leader] eq $address} {return $address}
    }
    error "there is no leader"
}

proc use_database {name} {
    set ::database $name
    retry {
        catch {close $::leader}
        set ::leader_address [find_leader]
        set ::leader [dqlite::connect $::leader_address]
        dqlite::open_database $::leader $name
        query {SELECT count(*) FROM sqlite_master}
    }
}

proc start_cluster {} {
    set first [free_address]
    start_node $first
    foreach voters {2 3} {
        retry find_leader
        start_node [free_address] --join $first
    }
    retry {if {[ask_node [find_leader] dqlite::count_voters] < 3} {error "a node has no vote"}}
}

proc stop_cluster {} {
    catch {close $::leader}
    foreach address [array names ::processes] {kill_node $address}
}

# Kills the leader, and connects to the node that the other two elect. The old one then rejoins.
proc lose_leader {} {
    set lost $::leader_address
    kill_node $lost
    use_database $::database
    start_node $lost
    retry {ask_node $lost dqlite::leader}
}

proc execute {sql} {dqlite::execute $::leader $sql}
proc query {sql} {dqlite::query $::leader $sql}
