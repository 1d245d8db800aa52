# The lock protocol keeps mutual exclusion and loses no wake-up, with platform, unmounted and pinned threads, and
# each step named WITHOUT_ is needed for that.
# stock: no
# releases: 17
# needs: spin gcc
# timeout: 120
set -euo pipefail

errors_in_model() {
    spin "$@" -a "$DATA/locks.pml" > /dev/null
    gcc -w -DSAFETY -o pan pan.c
    ./pan -n -w22 > report
    grep -q 'max search depth too small' report && exit 1
    sed -n 's/.*errors: //p' report
}

# check PREFIX COUNT OPTION...: the model is right, and is wrong without any one of the steps that have the prefix.
check() {
    [[ $(errors_in_model "${@:3}") == 0 ]]
    mapfile -t steps < <(grep -ow "$1"'[A-Z_]\+' "$DATA/locks.pml" | sort -u)
    ((${#steps[@]} >= $2))
    for step in "${steps[@]}"; do
        echo "$step"
        [[ $(errors_in_model "${@:3}" "-D$step") == 1 ]]
    done
}

check WITHOUT_ 7
check VIRTUAL_WITHOUT_ 6 -DCARRIERS=1
check PINNED_WITHOUT_ 1 -DCARRIERS=1 -DPINNED=2 -DTIMED=1
