// The vector API prefers the widest vectors that the flags allow, as it does on the stock JVM, and its lanes hold what the
// scalar operations give. Every processor that runs the tests has AVX2.
// javac: --add-modules jdk.incubator.vector
// flags: --add-modules=jdk.incubator.vector -esa -XX:UseAVX=2
// flags: --add-modules=jdk.incubator.vector -esa -XX:UseAVX=0
// releases: 17 21 25
// modes: default
import jdk.incubator.vector.*;

public class PreferredSpecies {
    public static void main(String[] args) {
        for (Class<?> element : new Class<?>[] {byte.class, short.class, int.class, long.class, float.class, double.class})
            System.out.println(VectorSpecies.ofPreferred(element));
        IntVector indexes = IntVector.zero(IntVector.SPECIES_MAX).addIndex(3);
        System.out.println(indexes.mul(indexes) + " " + indexes.reduceLanes(VectorOperators.ADD));
        /* On 25 this asks the VM for the processor's features. */
        double sine = DoubleVector.broadcast(DoubleVector.SPECIES_PREFERRED, 0.5).lanewise(VectorOperators.SIN).lane(1);
        System.out.println(Math.abs(sine - StrictMath.sin(0.5)) <= Math.ulp(sine));
    }
}
