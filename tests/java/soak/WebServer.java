// Jetty under load on loopback, with connections and sessions that come and go.
// needs: libjetty9-java
// jars: jetty9-server jetty9-servlet jetty9-security jetty9-http jetty9-io jetty9-util jetty9-util-ajax servlet-api
// flags: -Xmx128m
// modes:
// slow: default
// stock: no
// timeout: 2400
import java.io.IOException;
import java.net.*;
import javax.servlet.http.*;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.servlet.ServletContextHandler;

public class WebServer {
    public static class Repeat extends HttpServlet {
        @Override protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            request.getSession().setAttribute("word", request.getParameter("word"));
            String word = (String) request.getSession().getAttribute("word");
            request.getSession().invalidate();
            response.getWriter().print(word.repeat(Integer.parseInt(request.getParameter("times"))));
        }
    }

    public static void main(String[] args) throws Exception {
        Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        new ServletContextHandler(server, "/", ServletContextHandler.SESSIONS).addServlet(Repeat.class, "/");
        server.start();
        Soak.run(6, random -> {
            String word = Long.toHexString(random.nextLong());
            int times = random.nextInt(2000);
            URLConnection connection = server.getURI().resolve("?word=" + word + "&times=" + times).toURL().openConnection(Proxy.NO_PROXY);
            if (times % 50 == 0) connection.setRequestProperty("Connection", "close");
            try (var reply = connection.getInputStream()) {
                Soak.require(new String(reply.readAllBytes()).equals(word.repeat(times)), "a wrong reply for " + word);
            }
        });
        server.stop();
    }
}
