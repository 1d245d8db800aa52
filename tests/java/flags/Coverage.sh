# Every flag in the table is read by the VM, and is put to work by some test. Effects.sh is the place of last resort.
# stock: no
set -eu
cd "$ROOT"
names() { grep -rhoP "$@" | sort -u; }
table=$(names '^    X\(\K\w+' base/flag_table.h)
(($(wc -l <<< "$table") > 100))

unread=$(comm -23 - <(names --include='*.[ch]' '(flags\.|FLAG_)\K\w+' base classfile gc jit runtime tools) <<< "$table")
untested=$(comm -23 - <(names -I '(flags\.|-XX:[+-]?)\K\w+' tests) <<< "$table")
echo "never read:" $unread
echo "in no test:" $untested
[[ -z $unread$untested ]]
