# The VM options in the start scripts of Kafka, Elasticsearch and Spark work as they are, with smaller heaps.
# timeout: 240
# javac:
set -eu
export CLASSPATH=$CLASSES
mkdir logs data
logged() { echo "$1 has pauses: $(($(grep -c Pause "$1") >= 2))"; }

echo "== Kafka"
"$JAVA" $VM_FLAGS -Xmx256M -Xms256M -server -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:InitiatingHeapOccupancyPercent=35 \
    -XX:+ExplicitGCInvokesConcurrent -XX:MaxInlineLevel=15 -Djava.awt.headless=true \
    -XX:MetaspaceSize=96m -XX:G1HeapRegionSize=16M -XX:MinMetaspaceFreeRatio=50 -XX:MaxMetaspaceFreeRatio=80 \
    '-Xlog:gc*:file=logs/kafkaServer-gc.log:time,tags:filecount=10,filesize=100M' Server
logged logs/kafkaServer-gc.log
echo "full collections: $(grep -c 'Pause Full' logs/kafkaServer-gc.log)"

echo "== Elasticsearch"
((RELEASE < 25)) && security=allow || security=disallow
"$JAVA" $VM_FLAGS -Xshare:auto -XX:+AlwaysPreTouch -Xss1m -Djava.awt.headless=true -Dfile.encoding=UTF-8 -Djna.nosys=true \
    -XX:-OmitStackTraceInFastThrow -XX:+ShowCodeDetailsInExceptionMessages -Djava.locale.providers=SPI,COMPAT \
    --add-opens=java.base/java.io=ALL-UNNAMED -Djava.security.manager=$security -XX:+UseG1GC -Djava.io.tmpdir=data \
    -XX:+HeapDumpOnOutOfMemoryError -XX:+ExitOnOutOfMemoryError -XX:HeapDumpPath=data -XX:ErrorFile=logs/hs_err_pid%p.log \
    '-Xlog:gc*,gc+age=trace,safepoint:file=logs/gc.log:utctime,pid,tags:filecount=32,filesize=64m' \
    -Xms192m -Xmx192m -XX:MaxDirectMemorySize=100663296 -XX:G1HeapRegionSize=4m -XX:InitiatingHeapOccupancyPercent=30 \
    -XX:G1ReservePercent=15 Server exceptions
logged logs/gc.log

echo "== Spark"
"$JAVA" $VM_FLAGS -server -Xmx512m -XX:+IgnoreUnrecognizedVMOptions \
    $(printf -- '--add-opens=java.base/%s=ALL-UNNAMED ' java.lang java.lang.invoke java.lang.reflect java.io java.net java.nio \
        java.util java.util.concurrent java.util.concurrent.atomic sun.nio.ch sun.nio.cs sun.security.action sun.util.calendar) \
    -Djdk.reflect.useDirectMethodHandle=false -XX:+UseG1GC -XX:ReservedCodeCacheSize=128m -XX:ParallelGCThreads=4 -XX:ConcGCThreads=1 \
    -XX:+UseCompressedOops -verbose:gc -XX:+PrintGCDetails -XX:+PrintGCTimeStamps '-XX:OnOutOfMemoryError=kill %p' Server > stdout
grep -v '^\[' stdout
logged stdout
