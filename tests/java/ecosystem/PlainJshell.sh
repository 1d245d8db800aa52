#!/bin/bash
# jshell works without being told how to execute, and its snippets get the class path and the -R options.
# javac:
# slow: default
# timeout: 200
set -eu
echo 'System.out.println(Shelf.books() + System.getProperty("owner"))' |
    "$JAVA_HOME/bin/jshell" -J-Djava.util.prefs.userRoot=. -R'-Downer=Ada L' --class-path "$CLASSES" -s -
