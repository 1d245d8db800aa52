import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.spy;
import static org.mockito.Mockito.verify;

import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class TillTest {
    public static class Till {
        public int price() { return 1; }

        public int sell(int count, IntConsumer ledger) {
            ledger.accept(count * price());
            return 100 / count;
        }
    }

    @Test void booksTheSale() {
        IntConsumer ledger = mock(IntConsumer.class);
        new Till().sell(4, ledger);
        verify(ledger).accept(4);
    }

    @Test void usesTheCurrentPrice() {
        Till till = spy(new Till());
        doReturn(3).when(till).price();
        till.sell(2, amount -> assertEquals(6, amount));
    }

    @Test void refusesNothing() { assertThrows(ArithmeticException.class, () -> new Till().sell(0, amount -> {})); }
}
