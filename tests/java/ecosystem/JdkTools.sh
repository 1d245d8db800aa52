# The JDK's own javac, jar, javap and jdeps run on the VM and build a working program.
# timeout: 180
# slow: default
set -eu
tool() { "$JAVA_HOME/bin/$1" $(for flag in $VM_FLAGS; do echo "-J$flag"; done) "${@:2}"; }
mkdir demo
cat > demo/Shapes.java <<'JAVA'
package demo;

import java.util.List;

public class Shapes {
    sealed interface Shape { int area(); }

    record Square(int side) implements Shape {
        public int area() { return side * side; }
    }

    public static void main(String[] args) {
        List raw = List.of(new Square(3), new Square(4));
        System.out.println(raw + " " + raw.stream().mapToInt(shape -> ((Shape) shape).area()).sum());
    }
}
JAVA
tool javac -Xlint:rawtypes -d classes demo/Shapes.java 2>&1
cksum classes/demo/*
tool jar --create --file shapes.jar --main-class demo.Shapes -C classes .
tool jar --list --file shapes.jar | sort
tool javap -c -p -cp shapes.jar 'demo.Shapes$Square' | sed -n '/area()/,/^$/p'
tool jdeps -summary shapes.jar
"$JAVA" $VM_FLAGS -jar shapes.jar
