// Pattern switches link without starting java.lang.invoke.
// releases: 21 25
// stock: no
// flags: -Xlog:class+load
// stdout: result 2 20 200
// never: SwitchBootstraps|LambdaForm|EnumDesc
public class CheapSwitches {
    sealed interface Token permits Suit, Word { }
    enum Suit implements Token { CLUBS, HEARTS }
    record Word(String text) implements Token { }

    static int ofToken(Token token) {
        return switch (token) {
            case Word(String text) when text.isEmpty() -> 1;
            case Word word -> 2;
            case Suit.CLUBS -> 10;
            case Suit.HEARTS -> 20;
        };
    }

    static int ofSuit(Suit suit) {
        return switch (suit) {
            case CLUBS -> 100;
            case Suit other -> 200;
        };
    }

    public static void main(String[] args) {
        System.out.println("result " + ofToken(new Word("a")) + " " + ofToken(Suit.HEARTS) + " " + ofSuit(Suit.HEARTS));
    }
}
