# The runners refuse a mistyped name, even beside a good one.
# stock: no
# releases: 17
set -eu
refuses() {
    (cd "$ROOT" && env -u KILN_SANITIZER python3 -B -m "$@" HelloWorld NoSuchName) 2> error && exit 1
    grep 'Nothing is named NoSuchName' error
}
refuses tests.run
refuses bench.race
