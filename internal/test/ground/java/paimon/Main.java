import java.io.PrintStream;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.paimon.data.InternalArray;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.local.LocalFileIO;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTableFactory;
import org.apache.paimon.table.Table;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.utils.InternalRowUtils;
import org.apache.paimon.utils.JsonSerdeUtil;

/** Flink SQL on a Paimon warehouse, in the folder "warehouse". */
final class Main {
    private final String warehouse = java.nio.file.Path.of("warehouse").toAbsolutePath().toString();
    private final TableEnvironment flink = TableEnvironment.create(EnvironmentSettings.inBatchMode());

    private Main() {
        flink.getConfig().set("parallelism.default", "1").set("rest.bind-address", "127.0.0.1").set("rest.bind-port", "0")
            .set("jobmanager.bind-host", "127.0.0.1").set("taskmanager.bind-host", "127.0.0.1");
        flink.executeSql("CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = 'file:" + warehouse + "')");
        flink.useCatalog("lake");
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, new Main()::answer);
    }

    private String answer(String verb, List<String> arguments) throws Exception {
        switch (verb) {
            case "sql":
                flink.executeSql(arguments.get(0)).await();
                return "";
            case "rows":
                return rows(new Path(warehouse, arguments.get(0) + ".db/" + arguments.get(1)));
            default:
                throw new IllegalArgumentException(verb);
        }
    }

    /** Reads a table with Paimon's own library, which takes no job. The result is a JSON array of objects. */
    private static String rows(Path folder) throws Exception {
        Table table = FileStoreTableFactory.create(LocalFileIO.create(), folder);
        ReadBuilder builder = table.newReadBuilder();
        List<DataField> fields = table.rowType().getFields();
        List<Map<String, String>> rows = new ArrayList<>();
        try (RecordReader<InternalRow> reader = builder.newRead().createReader(builder.newScan().plan())) {
            reader.forEachRemaining(row -> {
                Map<String, String> values = new LinkedHashMap<>();
                for (int i = 0; i < fields.size(); i++) {
                    DataType type = fields.get(i).type();
                    values.put(fields.get(i).name(), print(InternalRowUtils.get(row, i, type), type));
                }
                rows.add(values);
            });
        }
        return JsonSerdeUtil.toFlatJson(rows);
    }

    private static String print(Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.getTypeRoot()) {
            case BINARY, VARBINARY -> "\\x" + HexFormat.of().formatHex((byte[]) value);
            case DATE -> LocalDate.ofEpochDay((Integer) value).toString();
            case TIME_WITHOUT_TIME_ZONE ->
                LocalTime.ofNanoOfDay(TimeUnit.MILLISECONDS.toNanos((Integer) value)).format(DateTimeFormatter.ISO_TIME);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                ((Timestamp) value).toLocalDateTime().format(DateTimeFormatter.ISO_DATE_TIME);
            case ARRAY -> printArray((InternalArray) value, ((ArrayType) type).getElementType());
            default -> value.toString();
        };
    }

    /** Writes an array as PostgreSQL does. */
    private static String printArray(InternalArray array, DataType type) {
        String[] elements = new String[array.size()];
        Arrays.setAll(elements, i -> print(InternalRowUtils.get(array, i, type), type));
        return "{" + String.join(",", elements) + "}";
    }
}
