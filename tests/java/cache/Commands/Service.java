public class Service {
    public static void main(String[] args) throws Exception {
        System.out.println("ready");
        System.in.read();
    }
}
