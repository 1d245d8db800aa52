// A log-processing job on the JDK alone: String.format, regex, streams, java.time, gzip, AES, SHA and BigInteger.
// timeout: 300
// bench: -Dbench.iterations=25
// modes:
// slow: default interpreted
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.*;

import java.io.*;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.time.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class JdkLibrary {
    static final Pattern LINE = Pattern.compile("(\\S+) (GET|PUT) /(\\w+)/\\p{XDigit}+ (\\d{3}) +([\\d.]+)ms");

    record Hit(Instant time, String section, int status, double millis) {}

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> {
            String log = write(new Random(4), 20_000);
            return String.join("\n", summarise(log), archive(log.getBytes(UTF_8)), numbers());
        });
    }

    static String write(Random random, int lines) {
        String[] sections = {"cart", "search", "account", "help"};
        return IntStream.range(0, lines).mapToObj(i -> String.format("%s %s /%s/%08x %d %7.2fms",
                Instant.ofEpochSecond(1_700_000_000L + i * 37L), random.nextInt(5) == 0 ? "PUT" : "GET",
                sections[random.nextInt(4)], random.nextInt(), random.nextInt(20) == 0 ? 503 : 200, random.nextDouble() * 900))
                .collect(joining("\n"));
    }

    static String summarise(String log) {
        List<Hit> hits = log.lines().map(LINE::matcher).filter(Matcher::matches)
                .map(m -> new Hit(Instant.parse(m.group(1)), m.group(3), Integer.parseInt(m.group(4)), Double.parseDouble(m.group(5))))
                .toList();
        return hits.stream().collect(groupingBy(Hit::section, TreeMap::new, summingLong(hit -> Math.round(hit.millis()))))
                + "\n" + hits.stream().filter(hit -> hit.status() >= 500)
                        .collect(groupingBy(hit -> hit.time().atZone(ZoneId.of("Asia/Tokyo")).getDayOfWeek(), TreeMap::new, counting()))
                + "\n" + hits.stream().sorted(Comparator.comparingDouble(Hit::millis)).skip(hits.size() * 99L / 100).findFirst();
    }

    static String archive(byte[] plain) throws Exception {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(packed)) {
            gzip.write(plain);
        }
        byte[] unpacked = new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
        SecretKeySpec key = new SecretKeySpec(MessageDigest.getInstance("SHA-256").digest(unpacked), "AES");
        Cipher gcm = Cipher.getInstance("AES/GCM/NoPadding"), cbc = Cipher.getInstance("AES/CBC/PKCS5Padding");
        gcm.init(Cipher.ENCRYPT_MODE, key, new GCMParameterSpec(128, new byte[12]));
        cbc.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[16]));
        byte[] sealed = Base64.getEncoder().encode(cbc.doFinal(gcm.doFinal(unpacked)));
        return plain.length + " bytes, gzip " + packed.size() + ", sealed "
                + HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(sealed), 0, 16);
    }

    static String numbers() {
        BigInteger factorial = IntStream.rangeClosed(1, 6_000).mapToObj(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
        BigInteger modulus = BigInteger.TWO.pow(2203).subtract(BigInteger.ONE);
        return "digit sum " + factorial.toString().chars().map(digit -> digit - '0').sum()
                + ", power " + factorial.modPow(modulus.shiftRight(7).subtract(BigInteger.TEN), modulus).longValue();
    }
}
