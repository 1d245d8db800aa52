// Commons Math factorises matrices, transforms a signal, integrates an orbit and clusters points.
// jars: commons-math3
// needs: libcommons-math3-java
// timeout: 300
// bench: -Dbench.iterations=30
// modes:
// slow: default interpreted
import java.util.*;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.linear.*;
import org.apache.commons.math3.ml.clustering.*;
import org.apache.commons.math3.ml.distance.EuclideanDistance;
import org.apache.commons.math3.ode.FirstOrderDifferentialEquations;
import org.apache.commons.math3.ode.nonstiff.ClassicalRungeKuttaIntegrator;
import org.apache.commons.math3.random.*;
import org.apache.commons.math3.transform.*;
import org.apache.commons.math3.util.FastMath;

public class CommonsMath {
    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> {
            RandomGenerator random = new MersenneTwister(3);
            return String.join("\n", algebra(random), spectrum(random), orbit(), clusters(random));
        });
    }

    static String algebra(RandomGenerator random) {
        double[][] cells = new double[200][200];
        for (double[] row : cells) {
            Arrays.setAll(row, i -> random.nextGaussian());
        }
        RealMatrix matrix = new BlockRealMatrix(cells);
        return "inverse trace " + new LUDecomposition(matrix).getSolver().getInverse().getTrace()
                + ", condition " + new SingularValueDecomposition(matrix).getConditionNumber()
                + ", top eigenvalue " + new EigenDecomposition(matrix.multiply(matrix.transpose())).getRealEigenvalue(0);
    }

    static String spectrum(RandomGenerator random) {
        double[] signal = new double[1 << 17];
        Arrays.setAll(signal, i -> FastMath.sin(i * 0.3) + random.nextGaussian());
        Complex[] bins = new FastFourierTransformer(DftNormalization.STANDARD).transform(signal, TransformType.FORWARD);
        int peak = 0;
        for (int i = 1; i < bins.length / 2; i++) {
            peak = bins[i].abs() > bins[peak].abs() ? i : peak;
        }
        return "peak at " + peak + ": " + bins[peak];
    }

    static String orbit() {
        double[] state = {1, 0, 0, 1.2};
        new ClassicalRungeKuttaIntegrator(0.001).integrate(new FirstOrderDifferentialEquations() {
            public int getDimension() { return 4; }

            public void computeDerivatives(double time, double[] y, double[] slope) {
                double cube = FastMath.pow(y[0] * y[0] + y[1] * y[1], 1.5);
                slope[0] = y[2];
                slope[1] = y[3];
                slope[2] = -y[0] / cube;
                slope[3] = -y[1] / cube;
            }
        }, 0, state, 60, state);
        return "orbit " + Arrays.toString(state);
    }

    static String clusters(RandomGenerator random) {
        List<DoublePoint> points = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            points.add(new DoublePoint(new double[] {i % 5 + random.nextGaussian(), i % 3 + random.nextGaussian(), random.nextDouble()}));
        }
        return "clusters " + new KMeansPlusPlusClusterer<DoublePoint>(10, 30, new EuclideanDistance(), random)
                .cluster(points).stream().map(cluster -> cluster.getPoints().size()).toList();
    }
}
