// Jetty serves blocking and asynchronous servlets on loopback to eight clients at once.
// needs: libjetty9-java
// jars: jetty9-server jetty9-servlet jetty9-security jetty9-http jetty9-io jetty9-util jetty9-util-ajax servlet-api
// modes:
// slow: default
// timeout: 600
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.servlet.AsyncContext;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

public class Jetty {
    public static class Reverse extends HttpServlet {
        @Override protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(new StringBuilder(request.getReader().readLine()).reverse());
        }
    }

    public static class Later extends HttpServlet {
        @Override protected void doPost(HttpServletRequest request, HttpServletResponse response) {
            AsyncContext context = request.startAsync();
            context.start(() -> {
                response.setStatus(request.getContentLength() % 2 == 0 ? 202 : 409);
                context.complete();
            });
        }
    }

    static long visit(HttpClient client, URI site, int visitor) throws Exception {
        long checksum = 0;
        for (int i = 0; i < 250; i++) {
            HttpRequest request = HttpRequest.newBuilder(site.resolve(i % 3 == 0 ? "later" : "reverse"))
                    .POST(HttpRequest.BodyPublishers.ofString((visitor + ":" + i).repeat(1 + i))).build();
            HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
            checksum = checksum * 31 + response.statusCode() + response.body().hashCode();
        }
        return checksum;
    }

    public static void main(String[] args) throws Exception {
        // On any JVM, HttpClient's pool now and then takes a response for stray data and drops the connection.
        System.setProperty("jdk.httpclient.enableAllMethodRetry", "true");
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        ServletContextHandler handler = new ServletContextHandler(server, "/");
        handler.addServlet(Reverse.class, "/reverse");
        handler.addServlet(Later.class, "/later").setAsyncSupported(true);
        server.start();

        HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
        List<Callable<Long>> visitors = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            int visitor = i;
            visitors.add(() -> visit(client, server.getURI(), visitor));
        }
        ExecutorService pool = Executors.newCachedThreadPool();
        for (Future<Long> checksum : pool.invokeAll(visitors)) System.out.println(checksum.get());
        pool.shutdown();
        server.stop();
    }
}
