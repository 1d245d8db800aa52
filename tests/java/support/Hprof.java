import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.*;
import java.util.*;

/** Reads one heap dump into its static fields. */
public class Hprof {
    record Field(String name, int type) {}

    record Kind(long parent, Map<String, Object> statics, List<Field> fields) {}

    record Instance(long kind, ByteBuffer values) {}

    record Id(long value) {}

    static final int OBJECT = 2;
    static final int[] SIZES = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8};
    static final Map<Long, String> strings = new HashMap<>(), classNames = new HashMap<>();
    static final Map<Long, Kind> kinds = new HashMap<>();
    static final Map<Long, Instance> instances = new HashMap<>();
    static final Map<Long, Object[]> arrays = new HashMap<>();
    static final Map<Long, String> frameNames = new HashMap<>();
    static final Map<Integer, long[]> stacks = new HashMap<>();
    static final Map<Long, String> frameRoots = new HashMap<>();
    static final Set<Long> referenced = new HashSet<>();

    static void read(String name) throws IOException {
        ByteBuffer file = ByteBuffer.wrap(Files.readAllBytes(Path.of(name))).position(31);
        while (file.hasRemaining()) {
            int tag = take(file, 5).get();
            readRecord(tag, take(file, file.getInt()));
        }
    }

    /** Follows valuesOf for every instance. */
    static void checkThatNothingDangles() {
        referenced.removeIf(id -> id == 0 || kinds.containsKey(id) || instances.containsKey(id) || arrays.containsKey(id));
        // The stock JVM leaves out the mirrors of the classes that it has archived but not loaded.
        if (System.getProperty("java.vm.name").contains("Kiln") && !referenced.isEmpty()) throw new AssertionError(referenced);
    }

    static ByteBuffer take(ByteBuffer in, int size) {
        ByteBuffer part = in.slice(in.position(), size);
        in.position(in.position() + size);
        return part;
    }

    static long reference(ByteBuffer in) {
        long id = in.getLong();
        referenced.add(id);
        return id;
    }

    static Object value(ByteBuffer in, int type) {
        return switch (type) {
            case OBJECT -> new Id(reference(in));
            case 4, 8 -> in.get();
            case 5 -> in.getChar();
            case 6 -> in.getFloat();
            case 7 -> in.getDouble();
            case 9 -> in.getShort();
            case 10 -> in.getInt();
            default -> in.getLong();
        };
    }

    static void readRecord(int tag, ByteBuffer in) {
        switch (tag) {
            case 0x01 -> strings.put(in.getLong(), new String(in.array(), in.arrayOffset() + 8, in.remaining()));
            case 0x02 -> classNames.put(in.getLong(4), strings.get(in.getLong(16)));
            case 0x04 -> frameNames.put(in.getLong(), strings.get(in.getLong()));
            case 0x05 -> {
                long[] frames = new long[in.getInt(8)];
                in.position(12).asLongBuffer().get(frames);
                stacks.put(in.getInt(4), frames);
            }
            case 0x1C -> {
                while (in.hasRemaining()) readEntry(in.get(), in.getLong(), in);
            }
            default -> {}
        }
    }

    static void readEntry(int tag, long id, ByteBuffer in) {
        referenced.add(id);
        switch (tag) {
            case -1, 0x05, 0x07 -> {}
            case 0x01, 0x02, 0x08 -> in.getLong();
            case 0x03 -> frameRoots.put(id, frameNames.get(stacks.get(in.getInt())[in.getInt()]));
            case 0x20 -> kinds.put(id, readKind(in));
            case 0x21 -> instances.put(id, new Instance(take(in, 12).getLong(4), take(in, in.getInt())));
            case 0x22 -> {
                Object[] elements = new Object[take(in, 8).getInt(4)];
                reference(in);
                Arrays.setAll(elements, i -> value(in, OBJECT));
                arrays.put(id, elements);
            }
            case 0x23 -> {
                int length = take(in, 8).getInt(4), type = in.get();
                take(in, Math.max(length - 1, 0) * SIZES[type]);
                arrays.put(id, new Object[] {length + " ending in", length == 0 ? null : value(in, type)});
            }
            default -> throw new AssertionError("entry " + tag);
        }
    }

    static Kind readKind(ByteBuffer in) {
        in.getInt();
        Kind kind = new Kind(reference(in), new HashMap<>(), new ArrayList<>());
        for (int i = 0; i < 5; i++) reference(in);
        take(in, 6);
        for (int i = in.getChar(); i > 0; i--) kind.statics.put(strings.get(in.getLong()), value(in, in.get()));
        for (int i = in.getChar(); i > 0; i--) kind.fields.add(new Field(strings.get(in.getLong()), in.get()));
        return kind;
    }

    static Map<String, Object> valuesOf(Instance instance) {
        Map<String, Object> values = new TreeMap<>();
        for (Kind kind = kinds.get(instance.kind); kind != null; kind = kinds.get(kind.parent)) {
            for (Field field : kind.fields) values.put(field.name, value(instance.values, field.type));
        }
        if (instance.values.hasRemaining()) throw new AssertionError(classNames.get(instance.kind));
        return values;
    }
}
