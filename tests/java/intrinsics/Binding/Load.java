public class Load {
    public static void main(String[] names) throws ClassNotFoundException {
        for (String name : names) Class.forName(name, false, null);
    }
}
