public class Where {
    public static void main(String[] args) {
        System.out.print(System.getProperty("java.vm.name").replaceAll(".*(Kiln VM).*", "$1") + " " + System.getProperty("java.home"));
        for (String argument : args) System.out.print(" " + argument);
        System.out.println();
    }
}
