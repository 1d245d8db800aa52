import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import org.objectweb.asm.*;

/**
 * Turns each listing that an argument names into class files beside it. A listing is words between white space:
 *
 * <pre>
 * .class VERSION NAME SUPERCLASS INTERFACE...     .field FLAG... NAME:TYPE     .method FLAG... NAME(TYPES)TYPE
 * .constants N, .locals N                         leave so many unused, which brings on the wide forms
 * .catch CLASS|any FROM TO HANDLER                anywhere in its method; their order is the table's
 * LABEL:   goto LABEL   tableswitch LOW DEFAULT LABEL... end   lookupswitch DEFAULT KEY LABEL... end
 * iload 1   iload name   iload name+1             each name gets two slots
 * getfield OWNER.NAME:TYPE   invokestatic OWNER.NAME(TYPES)TYPE   ldc 1|1L|1f|1d|"word"|CLASS.class
 * dynamic OWNER.NAME(TYPES)TYPE N                 loads the constant that this bootstrap method makes of N
 * </pre>
 *
 * A listing that cannot be assembled leaves no class, and a line on the standard error.
 */
public class Assembler {
    /** ASM takes these two, but does not name them. */
    private static final int GOTO_W = 200, JSR_W = 201;
    private static final Map<String, Integer> NUMBERS = new HashMap<>(Map.of("goto_w", GOTO_W, "jsr_w", JSR_W));

    private final Map<String, String> superclasses = new HashMap<>();
    private final Map<String, ClassWriter> classes = new HashMap<>();
    private ClassWriter type;

    public static void main(String[] paths) throws IOException, IllegalAccessException {
        for (var field : Opcodes.class.getFields())
            if (field.get(null) instanceof Integer number) NUMBERS.put(field.getName().toLowerCase(Locale.ROOT), number);
        for (String name : paths) {
            Path path = Path.of(name);
            Files.deleteIfExists(Path.of(name.replaceFirst("\\.\\w+$", ".class")));
            try {
                for (var entry : new Assembler().assemble(Files.readString(path)).entrySet())
                    Files.write(path.resolveSibling(entry.getKey() + ".class"), entry.getValue().toByteArray());
            } catch (RuntimeException | AssertionError e) {
                System.err.println(path.getFileName() + ": " + e);
            }
        }
    }

    private static int number(String word) {
        return Objects.requireNonNull(NUMBERS.get(word), word);
    }

    private Map<String, ClassWriter> assemble(String listing) {
        for (String declaration : listing.replaceAll("(?m)^#.*", "").strip().split("\\s+(?=\\.(class|field|method) )")) {
            Deque<String> words = new ArrayDeque<>(List.of(declaration.split("\\s+")));
            String directive = words.remove();
            if (directive.equals(".class")) {
                begin(words);
                continue;
            }
            int access = 0;
            while (NUMBERS.containsKey("acc_" + words.peek())) access |= number("acc_" + words.remove());
            Member member = Member.of("." + words.remove());
            if (directive.equals(".field")) type.visitField(access, member.name, member.type, null, null);
            else new Body(type.visitMethod(access, member.name, member.type, null, null), member.type, words).assemble();
        }
        return classes;
    }

    private void begin(Deque<String> words) {
        int version = Integer.parseInt(words.remove());
        String name = words.remove(), superclass = words.remove();
        type = new ClassWriter(version < V1_6 ? ClassWriter.COMPUTE_MAXS : ClassWriter.COMPUTE_FRAMES) {
            @Override
            protected String getCommonSuperClass(String one, String other) {
                if (!superclasses.containsKey(one) && !superclasses.containsKey(other))
                    return super.getCommonSuperClass(one, other);
                if (one.equals(superclasses.get(other))) return one;
                return other.equals(superclasses.get(one)) ? other : "java/lang/Object";
            }
        };
        type.visit(version, ACC_PUBLIC | ACC_SUPER, name, null, superclass, words.toArray(String[]::new));
        superclasses.put(name, superclass);
        classes.put(name, type);
    }

    private record Member(String owner, String name, String type) {
        static Member of(String word) {
            String[] parts = word.split("[.:]|(?=\\()");
            return new Member(parts[0], parts[1], parts[2]);
        }
    }

    private class Body {
        private final MethodVisitor code;
        private final Deque<String> words = new ArrayDeque<>();
        private final Map<String, Label> labels = new HashMap<>();
        private final Set<String> unplaced = new TreeSet<>();
        private final Map<String, Integer> slots = new HashMap<>();
        private int freeSlot;

        /** ASM must hear of the handlers before the code that they cover. */
        Body(MethodVisitor code, String descriptor, Deque<String> all) {
            this.code = code;
            freeSlot = Math.max(2, Type.getArgumentsAndReturnSizes(descriptor) >> 2);
            while (!all.isEmpty()) {
                String word = all.remove();
                if (!word.equals(".catch")) {
                    words.add(word);
                    continue;
                }
                String caught = all.remove();
                code.visitTryCatchBlock(label(all.remove()), label(all.remove()), label(all.remove()),
                        caught.equals("any") ? null : caught);
            }
        }

        void assemble() {
            while (!words.isEmpty()) {
                String word = words.remove();
                switch (word) {
                    case ".locals" -> freeSlot += integer();
                    case ".constants" -> {
                        for (int i = integer(); i > 0; i--) type.newUTF8("unused" + i);
                    }
                    case "dynamic" -> dynamic(Member.of(words.remove()));
                    default -> {
                        if (word.endsWith(":")) place(word.substring(0, word.length() - 1));
                        else instruction(number(word));
                    }
                }
            }
            if (!unplaced.isEmpty()) throw new IllegalArgumentException("no such labels: " + unplaced);
            code.visitMaxs(0, 0);
        }

        private int integer() {
            return Integer.parseInt(words.remove());
        }

        private Label label(String name) {
            if (!labels.containsKey(name)) unplaced.add(name);
            return labels.computeIfAbsent(name, unused -> new Label());
        }

        private void place(String name) {
            code.visitLabel(label(name));
            unplaced.remove(name);
        }

        private int slot(String name) {
            if (name.endsWith("+1")) return slot(name.substring(0, name.length() - 2)) + 1;
            if (Character.isDigit(name.charAt(0))) return Integer.parseInt(name);
            return slots.computeIfAbsent(name, unused -> (freeSlot += 2) - 2);
        }

        private void instruction(int opcode) {
            switch (opcode) {
                case BIPUSH, SIPUSH -> code.visitIntInsn(opcode, integer());
                case NEWARRAY -> code.visitIntInsn(opcode, number("t_" + words.remove()));
                case LDC -> code.visitLdcInsn(constant(words.remove()));
                case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD, ISTORE, LSTORE, FSTORE, DSTORE, ASTORE, RET ->
                    code.visitVarInsn(opcode, slot(words.remove()));
                case IINC -> code.visitIincInsn(slot(words.remove()), integer());
                case NEW, ANEWARRAY, CHECKCAST, INSTANCEOF -> code.visitTypeInsn(opcode, words.remove());
                case MULTIANEWARRAY -> code.visitMultiANewArrayInsn(words.remove(), integer());
                case GETSTATIC, PUTSTATIC, GETFIELD, PUTFIELD -> {
                    Member field = Member.of(words.remove());
                    code.visitFieldInsn(opcode, field.owner, field.name, field.type);
                }
                case INVOKEVIRTUAL, INVOKESPECIAL, INVOKESTATIC, INVOKEINTERFACE -> {
                    Member method = Member.of(words.remove());
                    code.visitMethodInsn(opcode, method.owner, method.name, method.type, opcode == INVOKEINTERFACE);
                }
                case TABLESWITCH, LOOKUPSWITCH -> select(opcode == TABLESWITCH);
                default -> {
                    if (opcode >= IFEQ && opcode <= JSR || opcode >= IFNULL) code.visitJumpInsn(opcode, label(words.remove()));
                    else code.visitInsn(opcode);
                }
            }
        }

        private void select(boolean isTable) {
            int low = isTable ? integer() : 0;
            Label otherwise = label(words.remove());
            SortedMap<Integer, Label> cases = new TreeMap<>();
            while (!words.element().equals("end")) cases.put(isTable ? low + cases.size() : integer(), label(words.remove()));
            words.remove();
            Label[] targets = cases.values().toArray(Label[]::new);
            if (isTable) code.visitTableSwitchInsn(low, cases.lastKey(), otherwise, targets);
            else code.visitLookupSwitchInsn(otherwise, cases.keySet().stream().mapToInt(key -> key).toArray(), targets);
        }

        private void dynamic(Member bootstrap) {
            Handle handle = new Handle(H_INVOKESTATIC, bootstrap.owner, bootstrap.name, bootstrap.type, false);
            code.visitLdcInsn(new ConstantDynamic("constant", Type.getReturnType(bootstrap.type).getDescriptor(), handle, integer()));
        }

        private static Object constant(String word) {
            if (word.endsWith(".class")) return Type.getObjectType(word.replace(".class", ""));
            String body = word.substring(0, word.length() - 1);
            return switch (word.charAt(body.length())) {
                case '"' -> body.substring(1);
                case 'L' -> Long.valueOf(body);
                case 'f' -> Float.valueOf(body);
                case 'd' -> Double.valueOf(body);
                default -> Integer.valueOf(word);
            };
        }
    }
}
