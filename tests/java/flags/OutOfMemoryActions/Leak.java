public class Leak {
    public static void main(String[] args) {
        System.err.println(ProcessHandle.current().pid());
        for (int round = 0; round < 2; round++) {
            try {
                System.out.println(new long[50_000_000].length);
            } catch (OutOfMemoryError error) {
                System.out.println("caught " + error.getMessage());
            }
        }
    }
}
