package shop;

import java.util.stream.IntStream;

public record Basket(int... prices) {
    public int total() { return IntStream.of(prices).sum(); }

    public static void main(String[] args) { System.out.println(new Basket(3, 4).total()); }
}
