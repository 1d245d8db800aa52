#!/bin/bash
# Maven compiles, tests in a forked VM and packages a project, from Debian's local repository.
# needs: maven junit4 libmaven-compiler-plugin-java libmaven-jar-plugin-java libmaven-resources-plugin-java libsurefire-java
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
cp -r "$DATA"/. .
cp -rs /usr/share/maven-repo repository
mvn --offline --batch-mode -Dmaven.repo.local=repository package > log || { cat log; exit 1; }
grep -E 'Tests run: .*[0-9]$|BUILD' log | grep -v elapsed
java -cp target/shop-1.jar shop.Basket
