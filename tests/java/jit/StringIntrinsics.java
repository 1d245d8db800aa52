// modes: default quick compiled
// slow: interpreted
// timeout: 300
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Hot String searches, comparisons and encodings against plain loops: upper Latin-1, UTF-16, lengths around vector widths. */
public class StringIntrinsics {
    static final int HOT = 6000;
    /** The last three share a byte with 'a' or with U+00F1, which misleads a byte-wise search. */
    static final char[] MARKS = {'b', '\0', '\u0080', '\u00f1', '\u0161', '\u6100', '\ufff1'};

    static int plainIndexOf(String text, String part) {
        for (int start = 0; start + part.length() <= text.length(); start++) {
            int same = 0;
            while (same < part.length() && text.charAt(start + same) == part.charAt(same)) same++;
            if (same == part.length()) return start;
        }
        return -1;
    }

    static int plainCompare(String a, String b) {
        for (int i = 0; i < a.length() && i < b.length(); i++) {
            if (a.charAt(i) != b.charAt(i)) return a.charAt(i) - b.charAt(i);
        }
        return a.length() - b.length();
    }

    static long library(String text, String other, String part) {
        char mark = part.charAt(part.length() - 1);
        return text.indexOf(part) + 100L * text.indexOf(mark) + 10_000L * text.compareTo(other) + (text.equals(other) ? 50 : 0);
    }

    static long plain(String text, String other, String part) {
        int order = plainCompare(text, other);
        return plainIndexOf(text, part) + 100L * plainIndexOf(text, part.substring(part.length() - 1))
                + 10_000L * order + (order == 0 ? 50 : 0);
    }

    static long encodings(String text) {
        byte[] utf8 = text.getBytes(StandardCharsets.UTF_8), latin = text.getBytes(StandardCharsets.ISO_8859_1);
        return utf8.length + new String(utf8, StandardCharsets.UTF_8).compareTo(text)
                + (latin.length == 0 ? 0 : latin[latin.length - 1])
                + (new String(text.toCharArray()).equals(text) ? 1000 : 0);
    }

    public static void main(String[] args) {
        List<String> texts = new ArrayList<>(List.of("")), parts = new ArrayList<>();
        for (char mark : MARKS) {
            for (int length : new int[] {0, 1, 7, 8, 15, 16, 31, 32, 33, 64}) {
                texts.add("a".repeat(length) + mark);
                texts.add("a".repeat(length / 2) + mark + "a".repeat(length / 2));
            }
            parts.addAll(List.of("" + mark, "aa" + mark, mark + "a", "a".repeat(17) + mark));
        }
        long sum = 0, encoded = 0;
        for (int round = 0; round < HOT; round++) {
            String other = new String(texts.get(round % texts.size()).toCharArray());
            for (String text : texts) {
                for (int k = 0; k < 4; k++) sum = sum * 31 + library(text, other, parts.get((round * 4 + k) % parts.size()));
                encoded = encoded * 31 + encodings(text);
            }
        }
        System.out.println(sum + " " + encoded);
        for (String part : parts) {
            long fast = 0, slow = 0;
            for (int i = 0; i < texts.size(); i++) {
                String other = texts.get((i + part.length() * 10) % texts.size());
                fast = fast * 31 + library(texts.get(i), other, part);
                slow = slow * 31 + plain(texts.get(i), other, part);
            }
            System.out.println(fast + " " + slow);
        }
    }
}
