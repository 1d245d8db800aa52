# Every method of a small module passes the IR verifier and both back ends.
# stock: no
# stdout: ^Compiled [1-9]\d+ methods of \d+ classes, 0 failed$
"$STOCK_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -d . "$ROOT/tests/java/classfile/LinkAll.java"
"$JAVA" $VM_FLAGS -XX:CompileAllIn=jdk.net,java.transaction.xa -XX:+VerifyIR LinkAll jdk.net java.transaction.xa
