# The class library is the user's to patch and an agent's to transform. What they change is what runs, in every tier,
# although Kiln has its own code for the stock methods. A private field that Kiln reads may be renamed.
# needs: libasm-java
# jars: asm asm-commons asm-tree
# javac:
# stock: no
set -euo pipefail
run() { "$JAVA" $VM_FLAGS -cp "$CLASSES" "$@"; }

# Of classes that load after an agent has started.
late='sun/security/provider/SHA2.implCompress0,com/sun/crypto/provider/AESCrypt.implEncryptBlock'
late+=',java/util/Base64$Encoder.encodeBlock,java/lang/runtime/ObjectMethods.bootstrap'
late+=',java/lang/reflect/ProxyGenerator.generateProxyClass'
all="$late,java/lang/Object.<init>,java/lang/ref/Reference.reachabilityFence,java/util/Arrays.hashCode,java/lang/Math.min"
all+=',java/lang/StringLatin1.charAt,java/lang/invoke/StringConcatFactory.makeConcatWithConstants'
all+=',java/lang/invoke/InnerClassLambdaMetafactory.buildCallSite'
((RELEASE == 17)) || all+=',jdk/internal/reflect/MethodHandleAccessorFactory.getDirectMethod'
run Surgeon patch "$all"
mkdir boot
mv patch/Witness.class boot
printf 'Premain-Class: Surgeon\n' > manifest
"$STOCK_HOME/bin/jar" --create --file agent.jar --manifest manifest
for tier in -Xint '-Xbatch -XX:TieredStopAtLevel=3'; do
    run $tier --patch-module java.base=patch Patient java.lang.Witness "$all"
    run $tier -Xbootclasspath/a:boot -javaagent:agent.jar="$late" Patient Witness "$late"
done

run Surgeon renamed sun/security/provider/MD5.state,java/lang/reflect/RecordComponent.accessor
rm renamed/Witness.class
run --patch-module java.base=renamed Patient > out
grep -x d41d8cd98f00b204e9800998ecf8427e out
grep 'LinkageError.*RecordComponent has no field accessor' out

# A required row that does not bind ends the start with one line, and no crash report.
refuses() {
    local complaint=$1 status=0
    shift
    run "$@" -version > out 2>&1 || status=$?
    [[ $status == 1 ]]
    printf '%s\n' 'Error occurred during initialization of VM' "This class library's $complaint, which Kiln needs" | diff - out
}
rm -r renamed/sun
refuses 'java/lang/reflect/RecordComponent has no field accessor Ljava/lang/reflect/Method;' \
    --patch-module java.base=renamed -XX:+VerifyClassLibrary
run Surgeon upcall 'java/lang/Thread.exit()V'
run Surgeon retyped java/lang/Thread.tid:I
run Surgeon optional 'sun/security/provider/MD5.state,java/lang/System.runFinalization()V'
rm {upcall,retyped,optional}/Witness.class
refuses 'java/lang/Thread has no method exit ()V' --patch-module java.base=upcall
refuses 'java/lang/Thread has no field tid J' --patch-module java.base=retyped

run --patch-module java.base=optional -XX:+VerifyClassLibrary -version > out
grep -Fx 'Optional, and not bound: sun/security/provider/MD5 has no field state [I' out
grep -Fx 'Optional, and not bound: java/lang/System has no static method runFinalization ()V' out
