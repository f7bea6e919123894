import io.debezium.config.Field;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.transforms.Transformation;

/** Asks a class of Debezium or Kafka Connect for the names of its settings. */
final class Settings {
    private Settings() {
    }

    /** Takes a connector, a transform, or a class of settings; gives a name a line. */
    static String of(String className) throws ReflectiveOperationException {
        Class<?> owner = Class.forName(className);
        Set<String> names = new TreeSet<>();
        if (Connector.class.isAssignableFrom(owner)) {
            names.addAll(((Connector) owner.getConstructor().newInstance()).config().names());
        } else if (Transformation.class.isAssignableFrom(owner)) {
            names.addAll(((Transformation<?>) owner.getConstructor().newInstance()).config().names());
        } else if (className.startsWith("org.apache.kafka.")) {
            names.addAll(((ConfigDef) owner.getMethod("configDef").invoke(null)).names());
        } else {
            // A connector's own list leaves out the settings that it does not advertise.
            for (java.lang.reflect.Field constant : owner.getFields()) {
                if (constant.get(null) instanceof Field setting) {
                    names.add(setting.name());
                }
            }
        }
        return String.join("\n", names);
    }
}
