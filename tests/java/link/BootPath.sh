# The boot loader reads appended and patched classes from folders and jars.
set -eu
mkdir -p extra patch/java/util
echo 'package extra; public class Loose {}' > extra/Loose.java
echo 'package extra; public class Packed {}' > extra/Packed.java
echo 'package java.util; public class Added {}' > patch/java/util/Added.java
cat > Show.java <<'JAVA'
public class Show {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                Class<?> found = Class.forName(name, true, null);
                System.out.println(found + " in " + found.getModule().getName() + ", " + found.getPackage());
            } catch (ClassNotFoundException missing) {
                System.out.println(missing);
            }
        }
    }
}
JAVA
"$STOCK_HOME/bin/javac" --patch-module java.base=patch -d patched patch/java/util/Added.java
"$STOCK_HOME/bin/javac" -d loose extra/*.java Show.java
mv loose/Show.class .
"$STOCK_HOME/bin/jar" --create --file packed.jar -C loose extra/Packed.class -C patched java
rm loose/extra/Packed.class

show() { "$JAVA" $VM_FLAGS "$@" Show extra.Loose extra.Packed java.util.Added java.sql.Date java.util.logging.Level; }
show
show -Xbootclasspath/a:absent:loose:packed.jar
show --patch-module java.base=patched
show --patch-module java.base=absent:packed.jar --limit-modules java.base
