/** Keeps the given number of megabytes, and counts those that are as it left them. */
public class Filler {
    public static void main(String[] args) {
        byte[][] pieces = new byte[16 * Integer.parseInt(args[0])][64 * 1024];
        int zeroed = 0;
        for (byte[] piece : pieces) {
            if (piece[0] == 0 && piece[piece.length - 1] == 0) zeroed++;
        }
        System.out.println(zeroed / 16);
    }
}
