# java -jar follows the manifest: Class-Path, Multi-Release, Add-Opens and the package's version.
# slow: default
set -eu
mkdir -p src/app src/lib src17/lib dist/lib
cat > src/lib/Greeter.java <<'JAVA'
package lib;

public class Greeter {
    public static String greet(String name) { return "hello " + name + " from the base classes"; }
}
JAVA
sed 's/the base classes/the classes for 17/' src/lib/Greeter.java > src17/lib/Greeter.java
cat > src/app/Main.java <<'JAVA'
package app;

import java.nio.file.Path;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.println(lib.Greeter.greet(String.join("|", args)));
        System.out.println(Path.of(lib.Greeter.class.getProtectionDomain().getCodeSource().getLocation().toURI()).getFileName());
        System.out.println("version " + Main.class.getPackage().getImplementationVersion());
        System.out.println("java.util open " + java.util.ArrayList.class.getDeclaredField("size").trySetAccessible());
        System.out.print(new String(Main.class.getResourceAsStream("motto.txt").readAllBytes()));
    }
}
JAVA
"$STOCK_HOME/bin/javac" -d classes src/*/*.java
"$STOCK_HOME/bin/javac" -d classes17 src17/lib/Greeter.java
echo "a resource beside the class" > classes/app/motto.txt
printf '%s\n' "Class-Path: lib/greeter.jar" "Implementation-Version: 4.2" "Add-Opens: java.base/java.util" > manifest
"$STOCK_HOME/bin/jar" --create --file dist/lib/greeter.jar -C classes lib --release 17 -C classes17 lib
"$STOCK_HOME/bin/jar" --create --file dist/app.jar --manifest manifest --main-class app.Main -C classes app

echo "== -jar"
"$JAVA" $VM_FLAGS -jar dist/app.jar Zoë "two words" ""
echo "== wildcard class path"
"$JAVA" $VM_FLAGS -cp 'dist/*:dist/lib/*' -Djdk.util.jar.enableMultiRelease=false app.Main wildcard
echo "== library missing"
rm dist/lib/greeter.jar
"$JAVA" $VM_FLAGS -jar dist/app.jar 2> errors || echo "exit $?"
grep -v '^\s' errors
