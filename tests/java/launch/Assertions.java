// kiln: -dsa
// flags: -ea:a.b... -da:a.b.c... -ea:a.b.c.Kept -da:Assertions
// flags: -ea -da:... -ea:a.b.c.Kept -da:a.b.c.Kept -esa
// flags: -da -ea:... -ea:java.util... -enableassertions:a...
// modes: interpreted stressed
import java.util.List;

/** The closest directive decides, whether the VM answers or a loader that has copied the directives. */
public class Assertions {
    static class Loader extends ClassLoader {
        /** An empty interface. */
        Class<?> define(String name) throws Exception {
            var bytes = new java.io.ByteArrayOutputStream();
            var out = new java.io.DataOutputStream(bytes);
            out.writeInt(0xcafebabe);
            out.writeInt(61);
            out.writeShort(5);
            for (String text : List.of(name.replace('.', '/'), "java/lang/Object")) {
                out.writeByte(1);
                out.writeUTF(text);
            }
            out.write(new byte[] {7, 0, 1, 7, 0, 2, 6, 1, 0, 3, 0, 4, 0, 0, 0, 0, 0, 0, 0, 0});
            return defineClass(name, bytes.toByteArray(), 0, bytes.size());
        }
    }

    public static void main(String[] args) throws Exception {
        Loader plain = new Loader();
        Loader copying = new Loader();
        copying.setClassAssertionStatus("Unrelated", true);
        for (String name : List.of("Top", "a.A", "a.b.B", "a.bc.B", "a.b.c.C", "a.b.c.Kept", "a.b.c.KeptToo", "z.Z")) {
            System.out.println(name + " " + plain.define(name).desiredAssertionStatus()
                    + " " + copying.define(name).desiredAssertionStatus());
        }
        for (Class<?> type : List.of(Assertions.class, String.class, List.class, int.class)) {
            System.out.println(type + " " + type.desiredAssertionStatus());
        }
    }
}
