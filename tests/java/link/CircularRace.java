// Two threads that each load one half of a circular hierarchy get an error, and do not wait for each other.
// jars: asm
// needs: libasm-java
import static org.objectweb.asm.Opcodes.*;

import java.util.concurrent.CountDownLatch;

public class CircularRace extends ClassLoader {
    static {
        registerAsParallelCapable();
    }

    final CountDownLatch bothLocked = new CountDownLatch(2);

    @Override protected Class<?> findClass(String name) {
        bothLocked.countDown();
        while (bothLocked.getCount() > 0) Thread.yield();
        byte[] bytes = new Forge("unused", null).add(ACC_PUBLIC, name, name.equals("Egg") ? "Hen" : "Egg").toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    void load(String name) {
        try {
            System.out.println(Class.forName(name, false, this));
        } catch (ClassNotFoundException | LinkageError error) {
            System.out.println(error.getClass());
        }
    }

    public static void main(String[] args) {
        CircularRace loader = new CircularRace();
        new Thread(() -> loader.load("Egg")).start();
        loader.load("Hen");
    }
}
