// Strings, charsets, Base64 and arrays, at each length that a vector loop treats apart.
// flags: -XX:UseAVX=3
// flags: -XX:UseAVX=2
import static java.nio.charset.StandardCharsets.*;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;

public class Texts {
    static final Random RANDOM = Tally.RANDOM;
    static final String[] ALPHABETS = {"ab", "aaaaaaaaaaaaaaaaaaab\u00e9", "aaaaaaaaaaaaaaaaaaab\u6162\u0161"};

    static String text(int length) {
        String alphabet = ALPHABETS[RANDOM.nextInt(ALPHABETS.length)];
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(RANDOM.nextInt(alphabet.length()));
        return new String(chars);
    }

    static void strings(int length) {
        String text = text(length), word = text(1 + RANDOM.nextInt(5));
        int cut = RANDOM.nextInt(length + 1);
        String other = text.substring(0, cut) + text(length - cut);
        Tally.add(new int[] {text.hashCode(), text.compareTo(other), text.compareTo(other.substring(0, cut)),
                             text.equals(other) ? 1 : 0, text.indexOf(word), text.indexOf(word, cut),
                             text.indexOf(text.substring(cut)), text.indexOf('b', cut), text.indexOf('\u0161'),
                             new StringBuilder(text).append(word).indexOf(word, cut)});
        Tally.add(new StringBuilder("\u0161").append(text).toString().toCharArray());
        Tally.add(text.toCharArray());
        for (Charset charset : new Charset[] {UTF_8, ISO_8859_1, US_ASCII}) {
            Tally.add(new String(text.getBytes(charset), charset));
            Tally.add(charset.encode(CharBuffer.wrap(text.toCharArray())).array());
        }
    }

    static void arrays(int length) {
        byte[] bytes = Tally.bytes(8 * length), changed = bytes.clone();
        if (length > 0 && RANDOM.nextInt(4) > 0) changed[RANDOM.nextInt(changed.length)]++;
        ByteBuffer one = ByteBuffer.wrap(bytes), other = ByteBuffer.wrap(changed);
        char[][] chars = new char[2][4 * length];
        int[][] ints = new int[2][2 * length];
        double[][] doubles = new double[2][length];
        for (int i = 0; i < 2; i++) {
            ByteBuffer buffer = i == 0 ? one : other;
            buffer.asCharBuffer().get(chars[i]);
            buffer.asIntBuffer().get(ints[i]);
            buffer.asDoubleBuffer().get(doubles[i]);
        }
        Tally.add(new int[] {Arrays.mismatch(bytes, changed), Arrays.compare(chars[0], chars[1]),
                             Arrays.mismatch(ints[0], ints[1]), Arrays.mismatch(doubles[0], doubles[1]),
                             one.mismatch(other), ByteBuffer.allocateDirect(bytes.length).put(0, bytes).mismatch(other),
                             Arrays.hashCode(Arrays.copyOf(bytes, length)), Arrays.hashCode(chars[0]),
                             Arrays.hashCode(ints[0])});
        Arrays.fill(chars[0], length / 3, length, (char) -length);
        Tally.add(chars[0]);
    }

    static void base64(Base64.Encoder encoder, Base64.Decoder decoder, int length) {
        byte[] encoded = encoder.encode(Tally.bytes(length));
        Tally.add(encoded);
        Tally.add(decoder.decode(encoded));
        if (length > 0) encoded[RANDOM.nextInt(encoded.length)] = (byte) RANDOM.nextInt();
        try {
            Tally.add(decoder.decode(encoded));
        } catch (IllegalArgumentException e) {
            Tally.add(e.getMessage());
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 700; i++) strings(i % 100);
        Tally.print("strings");
        for (int i = 0; i < 400; i++) arrays(i % 40);
        Tally.print("arrays");
        for (int i = 0; i < 400; i++) {
            base64(Base64.getEncoder(), Base64.getDecoder(), i % 100);
            base64(Base64.getUrlEncoder(), Base64.getUrlDecoder(), i % 100);
            base64(Base64.getMimeEncoder(), Base64.getMimeDecoder(), i % 200);
        }
        Tally.print("Base64");
    }
}
