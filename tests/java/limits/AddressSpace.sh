#!/bin/bash
# Under `ulimit -v` there is room for hundreds of threads, running out is an OutOfMemoryError, and the program goes on.
# javac:
# stock: no
# stdout: ^unable to create native thread: possibly out of memory or process/resource limits reached$
# stdout: ^started hundreds\nstarted another$
# unsanitized: address
ulimit -v 4000000
# shellcheck disable=SC2086
MALLOC_ARENA_MAX=2 exec "$JAVA" $VM_FLAGS -Xmx64m -XX:ActiveProcessorCount=2 -cp "$CLASSES" Crowd
