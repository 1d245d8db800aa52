package hinted;

public class Hints {
    static int plain(int x) { return x * 3; }
    static int twin(int x) { return x + 7; }
    static int twin(String text) { return text.length(); }

    static int seldom(int x) { return x - 1; }

    static int round() {
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += plain(i) + twin(i) + twin("text");
        return sum;
    }

    public static void main(String[] args) {
        for (int i = 0; i < 1000; i++) round();
        for (int i = 0; i < 30; i++) seldom(i);
    }
}
