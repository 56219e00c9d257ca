import java.util.Properties;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The same as ours.cpp, with Apache Kafka's producer. Its compiler gets a longer warm-up. */
public class Java {
  public static void main(String[] args) {
    var settings = new Properties();
    settings.put("bootstrap.servers", args[0]);
    for (int i = 4; i < args.length; i++) settings.put(args[i].split("=")[0], args[i].split("=")[1]);
    var bytes = new ByteArraySerializer();
    var record = new ProducerRecord<byte[], byte[]>(args[1], new byte[Integer.parseInt(args[3])]);
    try (var producer = new KafkaProducer<>(settings, bytes, bytes)) {
      long count = Long.parseLong(args[2]);
      send(producer, record, 2 * count);
      long start = System.nanoTime();
      send(producer, record, count);
      System.out.println((System.nanoTime() - start) / 1e9);
    }
  }

  static void send(KafkaProducer<byte[], byte[]> producer, ProducerRecord<byte[], byte[]> record, long count) {
    while (count-- > 0) {
      producer.send(record, (where, error) -> {
        if (error != null) Runtime.getRuntime().halt(1);
      });
    }
    producer.flush();
  }
}
