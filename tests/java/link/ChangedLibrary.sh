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
all="$late,java/lang/Object.<init>,java/lang/ref/Reference.reachabilityFence,java/util/Arrays.hashCode,java/lang/Math.min"
all+=',java/lang/StringLatin1.charAt,java/lang/invoke/StringConcatFactory.makeConcatWithConstants'
all+=',java/lang/invoke/InnerClassLambdaMetafactory.buildCallSite'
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
