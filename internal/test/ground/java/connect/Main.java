import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import javax.management.ObjectName;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.cli.ConnectStandalone;

/** A one-node Kafka and a standalone Connect worker, from broker.properties and worker.properties. */
final class Main {
    private Admin admin;

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, new Main()::answer);
    }

    private String answer(String verb, List<String> arguments) throws Exception {
        return switch (verb) {
            case "start" -> start();
            case "lengths" -> lengths(arguments.get(0));
            case "metric" -> ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName(arguments.get(0)), arguments.get(1)).toString();
            case "settings" -> Settings.of(arguments.get(0));
            default -> throw new IllegalArgumentException(verb);
        };
    }

    private String start() throws Exception {
        String[] format = {"format", "--cluster-id=" + Uuid.randomUuid(), "--config", "broker.properties"};
        StorageTool.execute(format, System.err);
        new KafkaRaftServer(KafkaConfig.fromProps(Utils.loadProps("broker.properties")), Time.SYSTEM).startup();
        Properties worker = Utils.loadProps("worker.properties");
        admin = Admin.create(worker);
        new ConnectStandalone().startConnect(Utils.propsToStringMap(worker));
        return "";
    }

    /** Gives a line for each topic whose name matches: the name, and its number of records. */
    private String lengths(String pattern) throws Exception {
        Map<TopicPartition, OffsetSpec> wanted = admin.listTopics().names().get().stream()
            .filter(topic -> topic.matches(pattern))
            .collect(Collectors.toMap(topic -> new TopicPartition(topic, 0), topic -> OffsetSpec.latest()));
        return admin.listOffsets(wanted).all().get().entrySet().stream()
            .map(end -> end.getKey().topic() + " " + end.getValue().offset())
            .collect(Collectors.joining("\n"));
    }
}
