import com.starrocks.connector.flink.table.data.StarRocksRowData;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import org.apache.doris.flink.sink.writer.serializer.DorisRecord;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.event.CreateTableEvent;
import org.apache.flink.cdc.common.event.Event;
import org.apache.flink.cdc.common.factories.DataSinkFactory;
import org.apache.flink.cdc.common.sink.DataSink;
import org.apache.flink.cdc.common.sink.EventSinkProvider;
import org.apache.flink.cdc.common.sink.FlinkSinkFunctionProvider;
import org.apache.flink.cdc.common.sink.MetadataApplier;
import org.apache.flink.cdc.connectors.doris.sink.DorisEventSerializer;
import org.apache.flink.cdc.connectors.starrocks.sink.EventRecordSerializationSchema;
import org.apache.flink.cdc.connectors.starrocks.sink.StarRocksUtils;
import org.apache.flink.cdc.connectors.starrocks.sink.TableCreateConfig;
import org.apache.flink.streaming.api.functions.sink.SinkFunction;

/** Stands in for the StarRocks or Doris sink: it appends what their own serializers would load to a file for each table. */
@SuppressWarnings("deprecation") // Flink CDC takes a sink as a SinkFunction in every release
public final class SerializedSink implements DataSinkFactory {
    @Override
    public String identifier() {
        return "serialized";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DataSink createDataSink(Context context) {
        Map<String, String> options = context.getFactoryConfiguration().toMap();
        return new Sink(options.get("engine").equals("starrocks"), options.get("folder"));
    }

    private record Sink(boolean isStarRocks, String folder) implements DataSink {
        @Override
        public EventSinkProvider getEventSinkProvider() {
            return FlinkSinkFunctionProvider.of(isStarRocks ? new StarRocks(folder) : new Doris(folder));
        }

        @Override
        public MetadataApplier getMetadataApplier() {
            if (!isStarRocks) {
                return event -> { };
            }
            // The sink designs each table before it looks whether that exists.
            return event -> {
                if (event instanceof CreateTableEvent created) {
                    TableCreateConfig defaults = TableCreateConfig.from(new Configuration());
                    StarRocksUtils.toStarRocksTable(created.tableId(), created.getSchema(), defaults);
                }
            };
        }
    }

    private static void append(String folder, String table, String row) throws IOException {
        Files.writeString(Path.of(folder, table), row + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private static final class StarRocks implements SinkFunction<Event> {
        private static final long serialVersionUID = 1;
        private final String folder;
        private transient EventRecordSerializationSchema serializer;

        StarRocks(String folder) {
            this.folder = folder;
        }

        @Override
        public void invoke(Event event) throws IOException {
            if (serializer == null) {
                serializer = new EventRecordSerializationSchema(ZoneOffset.UTC);
                serializer.open(null, null);
            }
            StarRocksRowData row = serializer.serialize(event);
            if (row != null) {
                append(folder, row.getDatabase() + "." + row.getTable(), row.getRow());
            }
        }
    }

    private static final class Doris implements SinkFunction<Event> {
        private static final long serialVersionUID = 1;
        private final String folder;
        private transient DorisEventSerializer serializer;

        Doris(String folder) {
            this.folder = folder;
        }

        @Override
        public void invoke(Event event) throws IOException, ReflectiveOperationException {
            if (serializer == null) {
                // Older releases take only the first argument.
                Constructor<?> constructor = DorisEventSerializer.class.getConstructors()[0];
                Object[] arguments = {ZoneOffset.UTC, new Configuration()};
                serializer = (DorisEventSerializer) constructor.newInstance(
                    Arrays.copyOf(arguments, constructor.getParameterCount()));
            }
            DorisRecord row = serializer.serialize(event);
            if (row != null) {
                append(folder, row.getTableIdentifier(), new String(row.getRow(), StandardCharsets.UTF_8));
            }
        }
    }
}
