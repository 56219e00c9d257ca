import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;

/** Receipts BOOTSTRAP GUARANTEE: writes a receipt for each order, with Kafka Streams. */
public class Receipts {
  public static void main(String[] args) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream("orders").mapValues(order -> "receipt for " + order).to("receipts");

    var settings = new Properties();
    settings.put("bootstrap.servers", args[0]);
    settings.put("processing.guarantee", args[1]);
    settings.put("application.id", "receipts");
    settings.put("state.dir", System.getenv("MINIKAFKA_CHECK_DIR"));
    settings.put("default.key.serde", Serdes.StringSerde.class);
    settings.put("default.value.serde", Serdes.StringSerde.class);
    new KafkaStreams(builder.build(), settings).start();
  }
}
