import java.io.PrintStream;
import java.net.InetSocketAddress;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Iceberg's REST catalog, in front of a warehouse on disk. */
final class Main {
    private Main() {
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, Main::answer);
    }

    /** Takes a warehouse's folder, and gives the catalog's URL. */
    private static String answer(String verb, List<String> arguments) throws Exception {
        if (!verb.equals("serve")) {
            throw new IllegalArgumentException(verb);
        }
        HadoopCatalog warehouse = new HadoopCatalog(new Configuration(), arguments.get(0));
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(warehouse)), "/*");
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(context);
        server.start();
        return server.getURI().toString();
    }
}
