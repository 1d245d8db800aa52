# A single source file runs without a build: by name, as a #! script, and when it fails.
# timeout: 180
# slow: default
set -eu
cat > Words.java <<'JAVA'
import java.io.*;
import java.util.*;
import java.util.stream.Collectors;

public class Words {
    record Count(String word, long times) {}

    public static void main(String[] args) {
        new BufferedReader(new InputStreamReader(System.in)).lines().flatMap(line -> Arrays.stream(line.split(" ")))
                .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
                .entrySet().stream().map(entry -> new Count(entry.getKey(), entry.getValue()))
                .filter(count -> count.times() >= Integer.parseInt(args[0])).forEach(System.out::println);
    }
}
JAVA
echo "to be or not to be" | "$JAVA" $VM_FLAGS Words.java 2

echo "== script"
{ echo "#!/usr/bin/env -S $JAVA $VM_FLAGS --source 17"; cat Words.java; } > words
chmod +x words
echo "one two" | ./words 1

echo "== exception"
echo "word" | "$JAVA" $VM_FLAGS Words.java 2> errors || echo "exit $?"
head -2 errors

echo "== compile error"
echo 'class Broken { int size = "large"; }' > Broken.java
"$JAVA" $VM_FLAGS Broken.java 2>&1 || echo "exit $?"
