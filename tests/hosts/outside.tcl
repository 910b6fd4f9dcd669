# Runs shell scripts as a user would, in a new folder outside the checkout.

set hosts $root/build/hosts
set install_page [read_file $root/docs/install.md]

# Makes the folder, with the programs that docs/install.md introduces by "As `name`:".
proc go_outside {} {
    set ::outside [exec mktemp -d]
    write_file $::outside/package.json "{}"
    foreach {_ name code} [regexp -all -inline {[Aa]s `([a-z.]+?)`:\s+```[a-z]+\n(.*?)```} $::install_page] {
        write_file $::outside/$name $code
    }
}

# A script finds its programs on $outside_path and has the variables of $outside_variables.
# Debian's wheels of setuptools spare pip the network.
proc run_outside {script} {
    set output [exec env PATH=$::outside_path {*}$::outside_variables HOSTS=$::hosts \
        PIP_NO_INDEX=1 PIP_FIND_LINKS=/usr/share/python-wheels npm_config_offline=true \
        WINEPREFIX=$::hosts/wine WINEDEBUG=-all /bin/bash -euc "cd $::outside; $script" 2>@1]
    string trim [string map {\r {}} $output]
}

# The script succeeds, and its output ends with the expected text.
proc outside_gives {name script expected} {
    set start end-[expr {[string length $expected] - 1}]
    test $name $script -body {string range [run_outside $script] $start end} -result $expected
}

# The SQL whose results must be the same on every platform.
proc portable_script {} {
    string cat [read_file $::here/fixtures/version1.sql] [read_file $::here/hosts/portable.sql]
}
