#!/bin/bash
# The Scala compiler builds a program, which then runs.
# needs: scala
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
scalac -nobootcp -usejavacp -d . "$DATA/Queens.scala"
cksum ./*.class
scala -nobootcp -nc Queens
