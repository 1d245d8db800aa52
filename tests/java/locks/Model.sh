# The lock protocol keeps mutual exclusion and loses no wake-up, and each step named WITHOUT_ is needed for that.
# stock: no
# needs: spin gcc
# timeout: 120
set -euo pipefail

errors_in_model() {
    spin "$@" -a "$DATA/locks.pml" > /dev/null
    gcc -w -DSAFETY -o pan pan.c
    ./pan -n -w20 > report
    grep -q 'max search depth too small' report && exit 1
    sed -n 's/.*errors: //p' report
}

[[ $(errors_in_model) == 0 ]]
mapfile -t steps < <(grep -o 'WITHOUT_[A-Z_]\+' "$DATA/locks.pml" | sort -u)
((${#steps[@]} >= 7))
for step in "${steps[@]}"; do
    echo "$step"
    [[ $(errors_in_model "-D$step") == 1 ]]
done
