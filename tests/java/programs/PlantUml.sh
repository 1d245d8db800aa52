#!/bin/bash
# PlantUML lays out diagrams with Java 2D's font metrics, and paints one.
# needs: plantuml
# slow: default
# timeout: 600
# stderr: Kiln
set -e
source "$ROOT/tests/java/support/program.sh"
cp "$DATA"/*.puml .
for format in txt svg png; do plantuml -headless -nometadata "-t$format" ./*.puml; done
cat checkout.atxt
cksum ./*.svg ./*.png
