public class Main {
    public static void main(String[] args) throws ClassNotFoundException {
        for (String name : args) Class.forName(name);
        System.out.println("ran");
    }
}

class Extra { static int twice(int n) { return 2 * n; } }
