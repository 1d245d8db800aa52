// Pattern switches choose alike with their shortcut and with their bootstrap methods.
// releases: 21 25
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:+UseCallSiteShortcuts
// flags: -XX:+IgnoreUnrecognizedVMOptions -XX:-UseCallSiteShortcuts
// slow: compiled
import java.lang.invoke.MethodHandles;
import java.util.*;
import java.util.function.Function;

public class PatternSwitches {
    sealed interface Token permits Suit, Late, Word { }
    enum Suit implements Token { CLUBS, HEARTS { }, SPADES }
    enum Late implements Token {
        FIRST, SECOND;
        static { System.out.println("Late is initialised"); }
    }
    record Word(Object content) implements Token { }

    static String ofType(Object value) {
        return switch (value) {
            case null -> "null";
            case String s when s.isEmpty() -> "empty";
            case String s when s.length() == 1 -> "letter";
            case CharSequence s -> "text";
            case int[] numbers -> "ints";
            case Object[][] rows when rows.length > 0 -> "rows";
            case Word(Word(String inner)) -> "nested";
            case Word(Integer i) when i > 0 -> "positive";
            case Comparable<?> c -> "comparable";
            default -> "other";
        };
    }

    static String ofText(String value) {
        return switch (value) {
            case "a", "€" -> "listed";
            case String s when s.length() > 2 -> "long";
            case null, default -> "short";
        };
    }

    static String ofInteger(Integer value) {
        return switch (value) {
            case -1, 5, 40_000, Integer.MIN_VALUE -> "listed";
            case Integer i when i < 0 -> "negative";
            case Integer i -> "rest";
        };
    }

    static String ofCharacter(Character value) {
        return switch (value) {
            case 'a', '\uffff' -> "listed";
            case Character c when c < 'a' -> "low";
            default -> "high";
        };
    }

    static String ofSuit(Suit value, boolean flag) {
        return switch (value) {
            case Suit s when flag && s != Suit.CLUBS -> "flagged";
            case HEARTS -> "hearts";
            case Suit s -> "black";
        };
    }

    static String ofToken(Token value) {
        return switch (value) {
            case Late.SECOND -> "second";
            case Suit.HEARTS, Suit.CLUBS -> "listed";
            case Word w -> "word";
            default -> "rest";
        };
    }

    /** It is also defined as a hidden class, which its label then means. */
    public static class Self implements Function<Object, String> {
        public String apply(Object value) {
            return switch (value) {
                case Self self -> "self";
                default -> "stranger";
            };
        }
    }

    @SafeVarargs
    static <T> void show(Function<T, String> choice, T... values) {
        List<String> first = null;
        for (int round = 0; round < 1500; round++) {
            List<String> results = new ArrayList<>();
            for (T value : values) results.add(choice.apply(value));
            if (first == null) first = results;
            if (!first.equals(results)) throw new AssertionError(results);
        }
        System.out.println(first);
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        show(PatternSwitches::ofType, null, "", "a", "ab", new StringBuilder(), new int[0], new String[1][], new String[0][],
                new Word(new Word("")), new Word(new Word(1)), new Word(1), new Word(0), new Word(null), 1.5, Suit.HEARTS);
        show(PatternSwitches::ofText, "a", new String("€"), "abc", "ab");
        show(PatternSwitches::ofInteger, -1, 5, 40_000, Integer.MIN_VALUE, -2, 6);
        show(PatternSwitches::ofCharacter, 'a', '\uffff', 'A', 'z');
        show(suit -> ofSuit(suit, false) + ofSuit(suit, true), Suit.values());
        show(PatternSwitches::ofToken, Suit.CLUBS, Suit.HEARTS, Suit.SPADES, new Word(""));
        show(PatternSwitches::ofToken, Late.FIRST, Late.SECOND, Suit.SPADES);

        byte[] bytes = PatternSwitches.class.getResourceAsStream("PatternSwitches$Self.class").readAllBytes();
        var hidden = (Function<Object, String>) MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass()
                .getConstructor().newInstance();
        show(hidden, hidden, new Self());
    }
}
