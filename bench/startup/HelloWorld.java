// modes: default
/** Nothing but the VM's own start and exit. */
public class HelloWorld {
    public static void main(String[] args) {
        System.out.println("Hello, world");
    }
}
