public class Chaining {
    static native boolean survivesOwnFault();

    static native boolean isHandlerInstalled();

    public static void main(String[] args) {
        System.loadLibrary("chaining");
        System.out.println("survives " + survivesOwnFault() + ", displaced the VM's " + isHandlerInstalled());
    }
}
