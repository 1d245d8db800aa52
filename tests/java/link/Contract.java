// Every class, field, upcall and builtin that the VM knows by name is in the installed JDK.
// modes: default
// stock: no
// flags: -XX:+VerifyClassLibrary --add-modules=ALL-SYSTEM
// stdout: Class library \d\d: [1-9]\d\d+ rows bound, 0 missing
// never: not bound
public class Contract {
    public static void main(String[] args) {}
}
