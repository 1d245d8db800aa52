// Every class, field, upcall and builtin that the VM knows by name is in the installed JDK.
// modes: default
// stock: no
// flags: -XX:+VerifyClassLibrary --add-modules=jdk.incubator.foreign,jdk.internal.vm.ci
// stdout: Class library 17: [1-9]\d\d+ rows bound, 0 missing
// never: not bound
public class Contract {
    public static void main(String[] args) {}
}
