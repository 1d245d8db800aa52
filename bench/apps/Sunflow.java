// Sunflow ray-traces glass, mirror and matt spheres under ambient occlusion, on two threads.
// jars: sunflow janino commons-compiler
// needs: libsunflow-java
// timeout: 300
// bench: -Dbench.iterations=35
// modes:
// slow: default interpreted
import org.sunflow.SunflowAPI;
import org.sunflow.core.Display;
import org.sunflow.image.Color;
import org.sunflow.math.*;
import org.sunflow.system.UI;
import org.sunflow.system.ui.SilentInterface;

public class Sunflow {
    static final int SIZE = 128, TILE = 16;

    public static void main(String[] args) throws Exception {
        UI.set(new SilentInterface());
        Bench.repeat(() -> {
            Picture picture = new Picture();
            scene().render(SunflowAPI.DEFAULT_OPTIONS, picture);
            return picture;
        });
    }

    static SunflowAPI scene() {
        SunflowAPI api = new SunflowAPI();
        api.parameter("transform", Matrix4.lookAt(new Point3(0, 7, -10), new Point3(0, 0, 0), new Vector3(0, 1, 0)));
        api.parameter("fov", 50f);
        api.camera("eye", "pinhole");
        api.parameter("diffuse", null, 0.8f, 0.6f, 0.4f);
        api.shader("diffuse", "diffuse");
        api.shader("glass", "glass");
        api.shader("mirror", "mirror");
        api.geometry("ball", "sphere");
        String[] shaders = {"diffuse", "glass", "mirror"};
        for (int i = 0; i < 16; i++) {
            api.parameter("shaders", shaders[i % 3]);
            api.parameter("transform", Matrix4.translation(i % 4 * 2.4f - 3.6f, 1, i / 4 * 2.4f - 3.6f));
            api.instance("ball" + i, "ball");
        }
        api.parameter("center", new Point3(0, 0, 0));
        api.parameter("normal", new Vector3(0, 1, 0));
        api.geometry("floor", "plane");
        api.parameter("shaders", "diffuse");
        api.instance("floor.instance", "floor");
        api.parameter("center", new Point3(5, 10, -5));
        api.parameter("power", null, 2000f, 2000f, 2000f);
        api.light("lamp", "point");
        api.parameter("camera", "eye");
        api.parameter("resolutionX", SIZE);
        api.parameter("resolutionY", SIZE);
        api.parameter("aa.min", 1);
        api.parameter("aa.max", 1);
        api.parameter("threads", 2);
        api.parameter("gi.engine", "ambocc");
        api.parameter("gi.ambocc.samples", 16);
        api.options(SunflowAPI.DEFAULT_OPTIONS);
        return api;
    }

    /** Prints the mean brightness of each tile, coarsely, since Math.sin and its kin may differ in the last bit. */
    static class Picture implements Display {
        final float[] luminance = new float[SIZE * SIZE];

        public void imageBegin(int width, int height, int bucketSize) {}

        public void imagePrepare(int x, int y, int width, int height, int id) {}

        public void imageFill(int x, int y, int width, int height, Color color, float alpha) {}

        public void imageEnd() {}

        public synchronized void imageUpdate(int x, int y, int width, int height, Color[] data, float[] alpha) {
            for (int i = 0; i < width * height; i++) {
                luminance[(y + i / width) * SIZE + x + i % width] = data[i].getLuminance();
            }
        }

        @Override
        public synchronized String toString() {
            int tiles = SIZE / TILE;
            double[] sums = new double[tiles * tiles];
            for (int i = 0; i < luminance.length; i++) {
                sums[i / SIZE / TILE * tiles + i % SIZE / TILE] += luminance[i];
            }
            StringBuilder text = new StringBuilder("brightness");
            for (int i = 0; i < sums.length; i++) {
                text.append(i % tiles == 0 ? '\n' : ' ').append(Math.round(40 * sums[i] / (TILE * TILE)));
            }
            return text.toString();
        }
    }
}
