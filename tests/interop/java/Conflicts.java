import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.StringSerializer;
import org.slf4j.Logger;
import org.slf4j.helpers.NOPLogger;

/** Prints what Java's producer makes of each mix of settings, for the differential test. */
public class Conflicts {
  public static void main(String[] args) throws Exception {
    System.out.println("# What Java's producer made of these. To ask again: tests/interop/record-answers.sh\n");
    var mixes = new LinkedHashSet<>(product(List.of(
        List.of("acks=0", "acks=1", "acks=all"),
        List.of("enable.idempotence=true", "enable.idempotence=false"),
        List.of("retries=0"),
        List.of("max.in.flight.requests.per.connection=6"),
        List.of("transactional.id=t"))));
    mixes.addAll(product(List.of(
        List.of("delivery.timeout.ms=30004", "delivery.timeout.ms=30005"),
        List.of("linger.ms=0", "linger.ms=100000"),
        List.of("request.timeout.ms=200000"))));
    mixes.addAll(List.of(
        "acks=-1", "acks=2", "acks=ALL", "enable.idempotence=FALSE", "enable.idempotence=no",
        "retries=-1", "retries=1", "retries=1.5", "max.in.flight.requests.per.connection=0",
        "max.in.flight.requests.per.connection=5", "transactional.id=", "linger.ms=-1",
        "linger.ms=9223372036854775807", "request.timeout.ms=2147483647", "batch.size=0",
        "batch.size=-1", "compression.type=brotli"));
    for (String mix : mixes) System.out.println((mix.isEmpty() ? "defaults" : mix) + "\n    " + outcome(mix));
  }

  /** Every way to take at most one setting from each list. */
  static List<String> product(List<List<String>> choices) {
    var mixes = new ArrayList<>(List.of(""));
    for (var choice : choices) {
      for (String mix : List.copyOf(mixes)) {
        for (String setting : choice) mixes.add((mix + " " + setting).strip());
      }
    }
    return mixes;
  }

  static String outcome(String mix) throws Exception {
    var settings = new HashMap<String, Object>();
    Client.settings(("- 127.0.0.1:1 " + mix).split(" ")).forEach((k, v) -> settings.put((String) k, v));
    settings.put("key.serializer", StringSerializer.class);
    settings.put("value.serializer", StringSerializer.class);
    // The constructor that calls this would also open connections.
    var timeout = KafkaProducer.class.getDeclaredMethod(
        "configureDeliveryTimeout", ProducerConfig.class, Logger.class);
    timeout.setAccessible(true);
    try {
      var config = new ProducerConfig(settings);
      return "idempotent " + config.getBoolean("enable.idempotence") + ", acks " + config.getString("acks")
          + ", delivery timeout " + timeout.invoke(null, config, NOPLogger.NOP_LOGGER);
    } catch (ConfigException | InvocationTargetException refusal) {
      return "refused";
    }
  }
}
