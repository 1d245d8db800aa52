import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

public class Work {
    public static void main(String[] args) throws Exception {
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        CRC32 crc = new CRC32();
        long sum = 0;
        for (int i = 0; i < 2000; i++) {
            String text = BigInteger.valueOf(i).pow(40).toString() + (char) i;
            byte[] bytes = Base64.getEncoder().encode(text.getBytes("UTF-8"));
            digest.update(bytes);
            crc.update(bytes);
            sum += Integer.bitCount(i) + text.indexOf("42") + text.compareTo("5") + (long) Math.floor(Math.sqrt(i));
        }
        System.out.println(sum + " " + crc.getValue() + " " + Arrays.toString(digest.digest()));
    }
}
