#!/bin/bash
# Groovy generates classes for its call sites, closures and proxies while it runs.
# needs: groovy
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
groovy "$DATA/work.groovy"
