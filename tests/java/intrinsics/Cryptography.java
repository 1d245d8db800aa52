// Checksums, digests and ciphers, fed in pieces of every size. DES and SHA-3 pass through routines that decline them.
// flags: -XX:UseAVX=3
// flags: -XX:UseAVX=2
// slow: compiled
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Cryptography {
    static final Random RANDOM = Tally.RANDOM;
    static final byte[] DATA = Tally.bytes(2000);

    static void checksum(Checksum checksum) {
        ByteBuffer direct = ByteBuffer.allocateDirect(DATA.length).put(DATA);
        for (int length = 0; length < 1400; length += 1 + length / 150) {
            int from = RANDOM.nextInt(40);
            checksum.update(DATA, from, length);
            checksum.update(length);
            checksum.update(direct.slice(from, length));
            Tally.add(checksum.getValue());
        }
        byte[] greatest = new byte[70_000];
        Arrays.fill(greatest, (byte) -1);
        checksum.update(greatest);
        Tally.add(checksum.getValue());
        Tally.print(checksum.getClass().getName());
    }

    static void digest(String name, int count) throws Exception {
        MessageDigest digest = MessageDigest.getInstance(name);
        for (int length = 0; length < count; length++) {
            digest.update(DATA, RANDOM.nextInt(40), RANDOM.nextInt(150));
            digest.update(DATA, RANDOM.nextInt(40), length);
            Tally.add(digest.digest());
        }
        Tally.print(name);
    }

    /** In place, and in two pieces. */
    static byte[] apply(Cipher cipher, byte[] input) throws Exception {
        byte[] buffer = Arrays.copyOf(input, input.length + 32);
        int first = RANDOM.nextInt(input.length + 1), done = cipher.update(buffer, 0, first, buffer, 0);
        return Arrays.copyOf(buffer, done + cipher.doFinal(buffer, first, input.length - first, buffer, done));
    }

    static void cipher(String name, int count) throws Exception {
        Cipher cipher = Cipher.getInstance(name);
        boolean isAes = name.startsWith("AES");
        for (int length = 0; length < count; length++) {
            SecretKeySpec key = new SecretKeySpec(Tally.bytes(isAes ? 16 + length % 3 * 8 : 8), name.substring(0, 3));
            byte[] iv = Tally.bytes(isAes ? 16 : 8), plain = Arrays.copyOf(DATA, length * (length % 2 == 0 ? 3 : 9));
            /* The counter soon carries, through some of its bytes or all of them. */
            Arrays.fill(iv, length % iv.length, iv.length, (byte) -1);
            iv[iv.length - 1] -= length % 11;
            var parameters = name.contains("GCM") ? new GCMParameterSpec(128, iv)
                           : name.contains("ECB") ? null : new IvParameterSpec(iv);
            cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
            byte[] sealed = apply(cipher, plain);
            Tally.add(sealed);
            cipher.init(Cipher.DECRYPT_MODE, key, parameters);
            if (!Arrays.equals(apply(cipher, sealed), plain)) throw new AssertionError(name + " of " + plain.length);
        }
        Tally.print(name);
    }

    /** Data of all ones makes the longest carries in Poly1305, and some counters wrap. */
    static void chaCha(String name) throws Exception {
        for (int length = 0; length < 220; length++) {
            byte[] nonce = Tally.bytes(12), plain = Arrays.copyOf(DATA, length * (length % 2 == 0 ? 3 : 9));
            SecretKeySpec key = new SecretKeySpec(Tally.bytes(32), "ChaCha20");
            var parameters = name.contains("Poly") ? new IvParameterSpec(nonce) : new ChaCha20ParameterSpec(nonce, 10 - length % 30);
            Cipher sealer = Cipher.getInstance(name), opener = Cipher.getInstance(name);
            sealer.init(Cipher.ENCRYPT_MODE, key, parameters);
            opener.init(Cipher.DECRYPT_MODE, key, parameters);
            if (name.contains("Poly")) {
                byte[] ones = new byte[length * 5];
                Arrays.fill(ones, (byte) -1);
                sealer.updateAAD(ones);
                opener.updateAAD(ByteBuffer.allocateDirect(ones.length).put(ones).flip());
            }
            byte[] sealed = apply(sealer, plain);
            Tally.add(sealed);
            if (!Arrays.equals(apply(opener, sealed), plain)) throw new AssertionError(name + " of " + plain.length);
        }
        Tally.print(name);
    }

    public static void main(String[] args) throws Exception {
        for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) checksum(checksum);
        for (String name : new String[] {"MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512"}) digest(name, 400);
        digest("SHA3-256", 150);
        for (String name : new String[] {"ECB/PKCS5Padding", "CBC/PKCS5Padding", "CTR/NoPadding", "GCM/NoPadding", "CFB/NoPadding"})
            cipher("AES/" + name, 220);
        for (String name : new String[] {"DES/CBC/PKCS5Padding", "DES/CTR/NoPadding"}) cipher(name, 20);
        chaCha("ChaCha20");
        chaCha("ChaCha20-Poly1305");
    }
}
