# Escape analysis gives up on most of a very long chain of objects, whose frame states would grow with its square.
# stock: no
set -eu
{
    echo 'public class Chain { final Chain next; Chain(Chain next) { this.next = next; }'
    echo 'static Chain build() { Chain last = null;'
    for _ in $(seq 300); do echo 'last = new Chain(last);'; done
    echo 'return last; } public static void main(String[] args) { int links = 0;'
    echo 'for (int i = 0; i < 30000; i++) for (Chain c = build(); c != null; c = c.next) links++;'
    echo 'System.out.println(links); } }'
} >Chain.java
"$STOCK_HOME/bin/javac" Chain.java
"$JAVA" -Xbatch -XX:TieredStopAtLevel=3 -XX:CompileCommand=print,Chain::build Chain >output
grep -qx 9000000 output
most=$(awk '{ count = gsub(/ has /, ""); if (count > most) most = count } END { print most + 0 }' output)
[ "$most" -gt 0 ] && [ "$most" -le 64 ]
