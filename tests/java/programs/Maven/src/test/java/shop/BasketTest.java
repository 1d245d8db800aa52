package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class BasketTest {
    @Test public void addsPrices() { assertEquals(7, new Basket(3, 4).total()); }

    @Test(expected = NullPointerException.class) public void needsPrices() { new Basket((int[]) null).total(); }
}
