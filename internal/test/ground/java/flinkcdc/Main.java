import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.cdc.cli.parser.YamlPipelineDefinitionParser;
import org.apache.flink.cdc.common.configuration.ConfigOption;
import org.apache.flink.cdc.common.configuration.Configuration;
import org.apache.flink.cdc.common.factories.Factory;
import org.apache.flink.cdc.composer.definition.PipelineDef;
import org.apache.flink.cdc.composer.flink.FlinkPipelineComposer;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.JobListener;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Runs Flink CDC pipelines from their YAML, each on a mini cluster of its own. */
final class Main implements JobListener {
    // The lakes' sinks commit only at a checkpoint. Without restarts, a failure ends the job.
    private static final Map<String, String> CLUSTER = Map.of(
        "execution.checkpointing.interval", "150ms",
        "restart-strategy.type", "none",
        "rest.bind-address", "127.0.0.1",
        "rest.bind-port", "0",
        "jobmanager.bind-host", "127.0.0.1",
        "taskmanager.bind-host", "127.0.0.1",
        "taskmanager.memory.network.min", "16mb",
        "taskmanager.memory.network.max", "16mb",
        "classloader.check-leaked-classloader", "false");

    private final Map<String, JobClient> jobs = new HashMap<>();
    private final Map<String, CompletableFuture<String>> endings = new HashMap<>();
    private JobClient submitted;

    private Main() {
    }

    public static void main(String[] args) throws Exception {
        PrintStream replies = Requests.claimOutput();
        Requests.serve(replies, new Main()::answer);
    }

    private String answer(String verb, List<String> arguments) throws Exception {
        return switch (verb) {
            case "start" -> start(arguments.get(0));
            case "ending" -> endings.get(arguments.get(0)).getNow("");
            case "cancel" -> cancel(arguments.get(0));
            case "settings" -> settings(Class.forName(arguments.get(0)));
            default -> throw new IllegalArgumentException(verb);
        };
    }

    /** Returns the job's id. */
    private String start(String yaml) throws Exception {
        PipelineDef definition = new YamlPipelineDefinitionParser().parse(yaml, new Configuration());
        StreamExecutionEnvironment environment =
            StreamExecutionEnvironment.createLocalEnvironment(1, org.apache.flink.configuration.Configuration.fromMap(CLUSTER));
        environment.registerJobListener(this);
        // Older releases have no public way to take an environment, and so none to start a job without waiting for its end.
        Constructor<FlinkPipelineComposer> composer =
            FlinkPipelineComposer.class.getDeclaredConstructor(StreamExecutionEnvironment.class, boolean.class);
        composer.setAccessible(true);
        String id = composer.newInstance(environment, false).compose(definition).execute().getId();
        jobs.put(id, submitted);
        endings.put(id, submitted.getJobExecutionResult()
            .handle((result, failure) -> failure == null ? "finished" : Requests.causes(failure)));
        return id;
    }

    private String cancel(String id) {
        JobClient job = jobs.remove(id);
        CompletableFuture<String> ending = endings.remove(id);
        if (!ending.isDone()) {
            job.cancel();
        }
        ending.join();
        return "";
    }

    /** Takes a connector's factory or a class of options; gives a name a line. */
    private static String settings(Class<?> owner) throws ReflectiveOperationException {
        Stream.Builder<ConfigOption<?>> options = Stream.builder();
        if (Factory.class.isAssignableFrom(owner)) {
            Factory factory = (Factory) owner.getConstructor().newInstance();
            factory.requiredOptions().forEach(options);
            factory.optionalOptions().forEach(options);
        }
        for (java.lang.reflect.Field constant : owner.getFields()) {
            if (constant.get(null) instanceof ConfigOption<?> option) {
                options.add(option);
            }
        }
        return options.build().map(ConfigOption::key).sorted().collect(Collectors.joining("\n"));
    }

    @Override
    public void onJobSubmitted(JobClient job, Throwable failure) {
        submitted = job;
    }

    @Override
    public void onJobExecuted(JobExecutionResult result, Throwable failure) {
        // Only a job that is waited for gets here.
    }
}
