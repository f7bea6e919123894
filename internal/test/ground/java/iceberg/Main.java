import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.spark.sql.SparkSession;

/** Spark SQL on an Iceberg warehouse, in the folder "warehouse". */
final class Main {
    private final Path warehouse = Path.of("warehouse").toAbsolutePath();
    private final SparkSession spark = SparkSession.builder()
        .master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.sql.shuffle.partitions", "1")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
        .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.lake.type", "hadoop")
        .config("spark.sql.catalog.lake.cache-enabled", "false")
        .config("spark.sql.catalog.lake.warehouse", warehouse.toString())
        .config("spark.sql.defaultCatalog", "lake")
        .getOrCreate();

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, new Main()::answer);
    }

    private String answer(String verb, List<String> arguments) throws Exception {
        switch (verb) {
            case "sql":
                spark.sql(arguments.get(0));
                return "";
            case "rows":
                return rows(warehouse.resolve(arguments.get(0)).resolve(arguments.get(1)));
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    /** Reads a table with Iceberg's own library, which takes no job. The result is a JSON array of objects. */
    private static String rows(Path folder) throws Exception {
        Table table = new HadoopTables(new Configuration()).load(folder.toString());
        List<Map<String, String>> rows = new ArrayList<>();
        try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
            for (Record record : records) {
                Map<String, String> values = new LinkedHashMap<>();
                table.schema().columns().forEach(column -> values.put(column.name(), print(record.getField(column.name()))));
                rows.add(values);
            }
        }
        return new ObjectMapper().writeValueAsString(rows);
    }

    private static String print(Object value) {
        if (value instanceof ByteBuffer bytes) {
            return "\\x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
        }
        if (value instanceof Temporal moment && moment.toString().contains("T")) {
            return DateTimeFormatter.ISO_DATE_TIME.format(moment);
        }
        return value == null ? null : value.toString();
    }
}
