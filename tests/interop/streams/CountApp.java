import java.time.Duration;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Grouped;
import org.apache.kafka.streams.kstream.Materialized;
import org.apache.kafka.streams.kstream.TimeWindows;

/**
 * CountApp INPUT OUTPUT [KEY=VALUE]...: counts each word of the input in windows of a minute, with
 * Kafka Streams. For every input it writes "WORD WINDOW COUNT".
 */
public class CountApp {
  public static void main(String[] args) {
    var builder = new StreamsBuilder();
    builder.<String, String>stream(args[0])
        .groupBy((key, word) -> word, Grouped.as("words"))
        .windowedBy(TimeWindows.ofSizeAndGrace(Duration.ofMinutes(1), Duration.ofHours(1)))
        .count(Materialized.as("counts"))
        .toStream()
        .map((word, count) -> KeyValue.pair(word.key(), word.key() + " " + word.window().start() + " " + count))
        .to(args[1]);

    var settings = new Properties();
    settings.put("default.key.serde", Serdes.StringSerde.class);
    settings.put("default.value.serde", Serdes.StringSerde.class);
    settings.put("statestore.cache.max.bytes", 0); // Or it would leave out some counts.
    for (int i = 2; i < args.length; i++) {
      String[] setting = args[i].split("=", 2);
      settings.put(setting[0], setting[1]);
    }
    new KafkaStreams(builder.build(), settings).start();
  }
}
