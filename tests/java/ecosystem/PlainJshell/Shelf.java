public class Shelf {
    public static String books() { return "the books of "; }
}
