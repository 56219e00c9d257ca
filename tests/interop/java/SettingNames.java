import java.util.Map;
import java.util.TreeSet;
import kafka.server.KafkaConfig;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.storage.internals.log.LogConfig;

/** Prints the names of Kafka's settings, for the differential test. */
public class SettingNames {
  public static void main(String[] args) {
    System.out.println("# The settings that Kafka has. To ask again: tests/interop/record-answers.sh\n");
    print("broker", KafkaConfig.configDef().configKeys());
    print("topic", LogConfig.configKeys());
    print("producer", ProducerConfig.configDef().configKeys());
    print("consumer", ConsumerConfig.configDef().configKeys());
    print("admin client", AdminClientConfig.configDef().configKeys());
  }

  static void print(String scope, Map<String, ConfigDef.ConfigKey> keys) {
    System.out.println(scope + "\n    " + String.join(" ", new TreeSet<>(keys.keySet())));
  }
}
