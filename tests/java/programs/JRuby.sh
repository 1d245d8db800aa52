#!/bin/bash
# JRuby compiles Ruby to bytecode full of invokedynamic, runs fibers as threads, and calls libc through jffi.
# needs: jruby
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
jruby -Xcompile.invokedynamic=true "$DATA/work.rb"
