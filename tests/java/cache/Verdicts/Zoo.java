import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Links three classes from the given folder, and prints what that loads and throws. */
public class Zoo {
    public static void main(String[] args) throws Exception {
        ClassLoader loader = new URLClassLoader(new URL[] {Path.of(args[0]).toUri().toURL()}, null) {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                System.out.println("loading " + name);
                return super.loadClass(name, resolve);
            }
        };
        for (String name : new String[] {"Keeper", "Visitor", "Stranger"}) {
            try {
                Class.forName(name, true, loader);
                System.out.println(name + " is linked");
            } catch (LinkageError error) {
                error.printStackTrace(System.out);
            }
        }
    }
}

class Animal {}
class Planet {}
class Cat extends Animal {}
class Dog extends Animal {}
class Eel extends Animal {}

class Keeper {
    Animal feed(Cat cat) { return cat; }
    Animal feed(Dog dog) { return dog; }
    Animal feed(Eel eel) { return eel; }
}

class Visitor extends pen.Exposed {
    void touch(pen.Exposed other) { other.touch(); }
}

class Guest extends pen.Exposed {}

class Stranger extends Guest {
    void touch(pen.Guarded other) { other.greet(); }
}
