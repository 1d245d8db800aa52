package kiln.jlink;

import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import jdk.tools.jlink.internal.ExecutableImage;
import jdk.tools.jlink.internal.PostProcessor;
import jdk.tools.jlink.plugin.Plugin;
import jdk.tools.jlink.plugin.PluginException;
import jdk.tools.jlink.plugin.ResourcePool;
import jdk.tools.jlink.plugin.ResourcePoolBuilder;

/**
 * Puts Kiln in the place of HotSpot in each image that jlink makes, by itself or for jpackage. Kiln's files lie beside this
 * class's jar. The interfaces are internal to jlink, and are the same in releases 17, 21 and 25.
 */
public final class KilnPlugin implements Plugin, PostProcessor {
    private static final String VM = "libjvm.so";

    @Override
    public String getName() {
        return "kiln";
    }

    @Override
    public String getUsage() {
        return "  --kiln                    Make an image that runs Kiln. This is the default:\n"
             + "                            --disable-plugin kiln keeps HotSpot.";
    }

    @Override
    public Set<State> getState() {
        return Set.of(State.FUNCTIONAL, State.AUTO_ENABLED);
    }

    /** The last, so that a plugin which runs the image still finds HotSpot there. */
    @Override
    public Category getType() {
        return Category.PACKAGER;
    }

    @Override
    public ResourcePool transform(ResourcePool in, ResourcePoolBuilder out) {
        return in;
    }

    @Override
    public List<String> process(ExecutableImage image) {
        try {
            Path tools = Path.of(getClass().getProtectionDomain().getCodeSource().getLocation().toURI()).getParent();
            Path home = image.getHome();
            replaceVm(tools, home.resolve("lib/server"));
            nameKiln(tools.resolve("release"), home.resolve("release"));
            copy(tools.resolve("licences"), Files.createDirectories(home.resolve("legal/kiln")).resolve("LICENSE"));
            return List.of();
        } catch (IOException | URISyntaxException failure) {
            throw new PluginException("Cannot put Kiln in the image: " + failure, failure);
        }
    }

    private static void replaceVm(Path tools, Path server) throws IOException {
        if (!Files.exists(server.resolve(VM)) || !Arrays.equals(machineOf(server.resolve(VM)), machineOf(tools.resolve(VM)))) {
            throw new PluginException("Kiln can replace only the server VM of this platform. "
                                      + "For an image with another, give jlink --disable-plugin kiln");
        }
        for (String library : List.of(VM, "libkiln-llvm.so")) copy(tools.resolve(library), server.resolve(library));
        try (DirectoryStream<Path> archives = Files.newDirectoryStream(server, "*.jsa")) { // only HotSpot reads them
            for (Path archive : archives) Files.delete(archive);
        }
    }

    /** The field e_machine of an ELF header. */
    private static byte[] machineOf(Path library) throws IOException {
        try (InputStream in = Files.newInputStream(library)) {
            in.skipNBytes(18);
            return in.readNBytes(2);
        }
    }

    /** As make-jdk does: Kiln's lines take the place of those that name the implementor. */
    private static void nameKiln(Path ours, Path release) throws IOException {
        List<String> lines = new ArrayList<>(Files.readAllLines(ours));
        if (Files.exists(release)) Files.readAllLines(release).stream().filter(line -> !line.startsWith("IMPLEMENTOR")).forEach(lines::add);
        Files.write(release, lines);
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.copy(from, to, StandardCopyOption.REPLACE_EXISTING);
    }
}
