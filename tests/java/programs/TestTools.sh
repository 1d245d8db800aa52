#!/bin/bash
# JUnit 5 runs tests with Mockito's generated mocks, while JaCoCo's agent rewrites classes to record coverage.
# needs: junit5 libmockito-java libjacoco-java unzip
# jars: junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console junit-platform-engine
# jars: junit-platform-launcher junit-platform-reporting opentest4j opentest4j-reporting-events
# jars: opentest4j-reporting-schema apiguardian-api picocli mockito-core byte-buddy byte-buddy-agent objenesis
# javac:
# slow: default
# timeout: 300
# stdout: 3 tests successful
set -eu
unzip -q /usr/share/java/org.jacoco.agent.jar jacocoagent.jar
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS '-javaagent:jacocoagent.jar=includes=Till*,sessionid=one' -cp "$CLASSES" \
    org.junit.platform.console.ConsoleLauncher --disable-ansi-colors --select-class TillTest | grep ' tests '
grep -ao 'Till[A-Za-z$]*' jacoco.exec | sort
