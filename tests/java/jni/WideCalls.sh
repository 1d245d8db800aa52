#!/bin/bash
# A native method gets every argument, at each number of them up to the most that a method can have.
set -eu
. "$ROOT/tests/java/support/native.sh"
types=(long float Object double byte) c_types=(jlong jfloat jobject jdouble jbyte)
exec 3> Wide.java 4> wide.c
echo 'public class Wide {' >&3
echo '#include <jni.h>' >&4
calls=
for count in 7 8 16 17 18 19 20 21 40 182; do
    parameters='' c_parameters='' arguments='' body=''
    for ((i = 0; i < count; i++)); do
        type=${types[i % 5]}
        parameters+=", $type p$i" c_parameters+=", ${c_types[i % 5]} p$i"
        if [[ $type == Object ]]; then
            arguments+=", new int[$i]" body+="sum = sum * 1.5 + (*env)->GetArrayLength(env, p$i);"
        else
            arguments+=", ($type) -$i.25" body+="sum = sum * 1.5 + p$i;"
        fi
    done
    echo "static native double take$count(${parameters:2});" >&3
    echo "jdouble Java_Wide_take$count(JNIEnv *env, jclass class$c_parameters) { double sum = 0; $body return sum; }" >&4
    calls+="System.out.println(take$count(${arguments:2}));"
done
echo "public static void main(String[] args) { System.loadLibrary(\"wide\"); $calls } }" >&3
compile_java Wide.java
compile_c -shared -fPIC -o libwide.so wide.c
# shellcheck disable=SC2086
"$JAVA" $VM_FLAGS -Djava.library.path=. Wide
