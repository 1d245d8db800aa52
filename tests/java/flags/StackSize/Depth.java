public class Depth {
    static int sum(int depth) { return depth == 0 ? 0 : 1 + sum(depth - 1); }

    public static void main(String[] args) throws Exception {
        Runnable dive = () -> {
            try {
                System.out.println(Thread.currentThread().getName() + " reached " + sum(Integer.parseInt(args[0])));
            } catch (StackOverflowError error) {
                System.out.println(Thread.currentThread().getName() + " overflowed");
            }
        };
        dive.run();
        for (Thread thread : new Thread[] {new Thread(dive, "ordinary"), new Thread(null, dive, "roomy", 512 << 20)}) {
            thread.start();
            thread.join();
        }
    }
}
