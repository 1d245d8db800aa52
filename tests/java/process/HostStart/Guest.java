public class Guest {
    static void describe() { System.out.println(System.getProperty("java.home") + " " + System.getProperty("left")); }
}
