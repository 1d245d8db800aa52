// Embedded Tomcat serves a servlet on the loopback interface to four java.net.http clients at once.
// jars: tomcat10-embed-core tomcat10-annotations-api
// needs: libtomcat10-embed-java libtomcat10-java
// timeout: 300
// bench: -Dbench.iterations=20
// modes:
// slow: default interpreted
import jakarta.servlet.http.*;
import java.io.*;
import java.net.URI;
import java.net.http.*;
import java.util.*;
import java.util.concurrent.*;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

public class TomcatEmbedded {
    static final int CLIENTS = 4, REQUESTS = 200;

    static class Shop extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            int rows = Integer.parseInt(request.getParameter("rows"));
            if (rows % 17 == 0) {
                response.setStatus(HttpServletResponse.SC_NOT_FOUND);
                return;
            }
            response.setContentType("text/html;charset=UTF-8");
            PrintWriter page = response.getWriter();
            for (int row = 0; row < rows; row++) {
                page.println("<tr><td>" + request.getHeader("X-Customer") + "</td><td>" + row * rows + " €</td></tr>");
            }
        }

        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.setStatus(HttpServletResponse.SC_CREATED);
            response.getWriter().print(new TreeSet<>(List.of(request.getParameterValues("item"))));
        }
    }

    public static void main(String[] args) throws Exception {
        // On any JVM, HttpClient's pool now and then takes a response for stray data and drops the connection.
        System.setProperty("jdk.httpclient.enableAllMethodRetry", "true");
        Tomcat tomcat = new Tomcat();
        tomcat.setSilent(true);
        tomcat.setBaseDir("server");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("maxKeepAliveRequests", "-1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop());
        context.addServletMappingDecoded("/shop", "shop");
        tomcat.start();
        ExecutorService pool = Executors.newFixedThreadPool(CLIENTS);
        try {
            String address = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop";
            HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build();
            List<Callable<String>> clients = new ArrayList<>();
            for (int i = 0; i < CLIENTS; i++) {
                String customer = "customer-" + i;
                clients.add(() -> browse(http, address, customer));
            }
            Bench.repeat(() -> {
                StringJoiner results = new StringJoiner("\n");
                for (Future<String> result : pool.invokeAll(clients)) {
                    results.add(result.get());
                }
                return results;
            });
        } finally {
            pool.shutdown();
            tomcat.stop();
            tomcat.destroy();
        }
    }

    static String browse(HttpClient http, String address, String customer) throws Exception {
        Map<Integer, Integer> statuses = new TreeMap<>();
        int hash = 0;
        for (int i = 0; i < REQUESTS; i++) {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(address + "?rows=" + i)).header("X-Customer", customer);
            if (i % 4 == 0) {
                request.header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("item=tea&item=n%20" + i + "&item=" + customer));
            }
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            statuses.merge(response.statusCode(), 1, Integer::sum);
            hash = 31 * hash + response.body().hashCode();
        }
        return customer + " " + statuses + " hash " + hash;
    }
}
