// Catches a class file parser that trusts its input. One small class is written out by hand, then spoiled in one
// place at a time; it and a class from javac are also cut short at every length.
// timeout: 120
// modes: default
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

public class Malformed {
    static final class Loader extends ClassLoader {
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    static String utf8(String text) {
        return String.format("01 %04x", text.length()) + HexFormat.of().formatHex(text.getBytes());
    }

    /** The named pieces, in hex, of: public class T { static final int f = 42; public static int m() { ... } } */
    static Map<String, String> pieces() {
        String[] pairs = {
            "magic", "cafebabe", "version", "0000 003d", "pool size", "000f",
            "#1", utf8("T"), "#2", "07 0001", "#3", utf8("java/lang/Object"), "#4", "07 0003",
            "#5", utf8("f"), "#6", utf8("I"), "#7", utf8("m"), "#8", utf8("()I"), "#9", utf8("Code"),
            "#10", utf8("ConstantValue"), "#11", "03 0000002a", "#12", "0c 0005 0006", "#13", "09 0002 000c",
            "#14", utf8("Spare"),
            "flags", "0021", "this", "0002", "super", "0004", "interfaces", "0000",
            "field count", "0001", "field flags", "0018", "field", "0005 0006",
            "field attributes", "0001 000a 00000002 000b",
            "method count", "0001", "method flags", "0009", "method", "0007 0008",
            "code header", "0001 0009 00000010", "maxima", "0001 0000", "code", "00000004 b2000d ac",
            "handlers", "0000", "code attributes", "0000", "attributes", "0000"};
        Map<String, String> pieces = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) pieces.put(pairs[i], pairs[i + 1]);
        return pieces;
    }

    static byte[] build(String... changes) {
        Map<String, String> pieces = pieces();
        for (int i = 0; i < changes.length; i += 2) {
            if (pieces.put(changes[i], changes[i + 1]) == null) throw new AssertionError(changes[i]);
        }
        return HexFormat.of().parseHex(String.join("", pieces.values()).replace(" ", ""));
    }

    static String outcome(String name, byte[] bytes) {
        try {
            return "returns " + new Loader().define(name, bytes).getMethod("m").invoke(null);
        } catch (LinkageError | ReflectiveOperationException | SecurityException e) {
            return e.getClass().getName();
        }
    }

    static void show(String what, String... changes) {
        System.out.println(what + ": " + outcome(null, build(changes)));
    }

    static void truncate(byte[] bytes) {
        Map<String, Integer> outcomes = new TreeMap<>();
        for (int n = 0; n < bytes.length; n++) outcomes.merge(outcome(null, Arrays.copyOf(bytes, n)), 1, Integer::sum);
        System.out.println("truncations: " + outcomes);
    }

    public static void main(String[] args) throws Exception {
        show("unspoiled");
        show("magic", "magic", "cafebabf");
        for (String v : new String[] {"0000 002c", "0003 002d", "0007 0037", "0001 0038", "0000 003e", "ffff 003d",
                "0000 ffff"}) {
            show("version " + v, "version", v);
        }
        show("empty pool", "pool size", "0000");
        show("pool runs off the end", "pool size", "ffff");
        for (String entry : new String[] {"00", "02", "0d", "15", "13 0001", "05 0000000000000001", "07 0000",
                "07 000b", "07 000f", "08 0002", "08 0001", "09 000c 0002", "0a 0002 000c", "0c 0005 000b",
                "0f 00 000d", "0f 02 000d", "0f 06 000d", "0f 0a 000d", "10 0006", "10 0008", "11 0000 000c",
                "01 0001 00", "01 0001 80", "01 0002 c080", "01 0002 e080", "01 0004 f09f9880", "01 ffff 41"}) {
            show("last constant " + entry, "#14", entry);
        }
        show("method type before version 51", "#14", "10 0008", "version", "0000 0032");
        for (String name : new String[] {"", "a.b", "a;", "[I", "a b", "p/-"}) show("class " + name, "#1", utf8(name));
        for (String name : new String[] {"", "a/b", "a[", "<f>"}) show("field " + name, "#5", utf8(name));
        for (String name : new String[] {"", "<m>", "<init>", "m.x"}) show("method " + name, "#7", utf8(name));
        for (String t : new String[] {"", "V", "II", "L;", "Lx", "[", "J"}) show("field type " + t, "#6", utf8(t));
        for (String type : new String[] {"I", "(", "()", "(V)I", "()II", "(I)I"}) {
            show("method type " + type, "#8", utf8(type));
        }
        show("256 argument slots", "#8", utf8("(" + "J".repeat(128) + ")I"), "maxima", "0001 0100");
        show("256 dimensions", "#8", utf8("()" + "[".repeat(256) + "I"));
        for (String f : new String[] {"0431", "0201", "0611", "2021", "0121"}) show("class flags " + f, "flags", f);
        for (String f : new String[] {"001b", "0058"}) show("field flags " + f, "field flags", f);
        for (String f : new String[] {"000b", "0109", "0401", "0001"}) show("method flags " + f, "method flags", f);
        for (String index : new String[] {"0000", "0001", "00ff"}) {
            show("this " + index, "this", index);
            show("super " + index, "super", index);
            show("interface " + index, "interfaces", "0001" + index);
        }
        show("duplicate field", "field count", "0002 0008 0005 0006 0000");
        show("duplicate method", "method count", "0002 0109 0007 0008 0000");
        show("constant of the wrong kind", "field attributes", "0001 000a 00000002 0002");
        show("constant attribute too long", "field attributes", "0001 000a 00000003 000b 00");
        show("no code", "#9", utf8("Coda"));
        show("empty code", "code header", "0001 0009 0000000c", "code", "00000000");
        show("code longer than its attribute", "code header", "0001 0009 0000000f");
        show("code of 4 GB", "code", "ffffffff b2000d ac");
        for (String handler : new String[] {"0003 0003 0000 0000", "0000 0005 0000 0000", "0000 0003 0004 0000",
                "0000 0003 0000 0001"}) {
            show("handler " + handler, "code header", "0001 0009 00000018", "handlers", "0001" + handler);
        }
        show("unknown attribute", "attributes", "0001 000e 00000002 abcd");
        show("attribute of 4 GB", "attributes", "0001 000e ffffffff abcd");
        show("attribute named by a class", "attributes", "0001 0002 00000000");
        show("trailing byte", "attributes", "0000 00");
        System.out.println("defined under another name: " + outcome("U", build()));
        truncate(build());
        try (InputStream in = Malformed.class.getResourceAsStream("Malformed.class")) {
            truncate(in.readAllBytes());
        }
    }
}
