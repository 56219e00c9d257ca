import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Loop BOOTSTRAP rewind|forget: copies orders to receipts in transactions. */
public class Loop {
  public static void main(String[] args) {
    var settings = new Properties();
    settings.putAll(Map.of("bootstrap.servers", args[0], "group.id", "loop", "transactional.id", "loop"));
    settings.putAll(Map.of("enable.auto.commit", "false", "auto.offset.reset", "earliest"));
    settings.put("isolation.level", "read_committed");
    var consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
    var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    producer.initTransactions();
    consumer.subscribe(List.of("orders"));

    while (true) {
      var orders = consumer.poll(Duration.ofSeconds(1));
      if (orders.isEmpty()) continue;
      try {
        producer.beginTransaction();
        for (var order : orders) producer.send(new ProducerRecord<>("receipts", order.value()));
        producer.sendOffsetsToTransaction(orders.nextOffsets(), consumer.groupMetadata());
        producer.commitTransaction();
      } catch (KafkaException failure) {
        producer.abortTransaction(); // After a fatal error this throws too, and the program ends.
        if (args[1].equals("forget")) continue;
        for (var partition : orders.partitions()) {
          consumer.seek(partition, orders.records(partition).get(0).offset());
        }
      }
    }
  }
}
