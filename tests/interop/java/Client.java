import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Apache Kafka's own client, behind the command line that clients.sh describes. */
public class Client {
  static final Duration POLL = Duration.ofMillis(100);

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "produce" -> produce(settings(args), args[2]);
      case "consume" -> consume(settings(args), args[2], Integer.parseInt(args[3]));
      case "transform" -> transform(settings(args), args[2], args[3], Integer.parseInt(args[4]));
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  static Properties settings(String[] args) {
    var settings = new Properties();
    settings.put("bootstrap.servers", args[1]);
    for (String argument : args) {
      String[] parts = argument.split("=", 2);
      if (parts.length == 2) settings.put(parts[0], parts[1]);
    }
    return settings;
  }

  static KafkaProducer<String, String> producer(Properties settings) {
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  static KafkaConsumer<String, String> consumer(Properties settings) {
    settings.put("auto.offset.reset", "earliest");
    settings.put("enable.auto.commit", "false");
    return new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer());
  }

  static void produce(Properties settings, String topic) throws Exception {
    var failed = new AtomicBoolean();
    try (var producer = producer(settings)) {
      var input = new BufferedReader(new InputStreamReader(System.in));
      for (String line; (line = input.readLine()) != null; ) {
        String value = line;
        producer.send(new ProducerRecord<>(topic, value), (where, error) -> {
          if (error != null) failed.set(true);
          System.out.println(error == null ? value + " acked " + where.offset()
                                           : value + " failed " + Errors.forException(error));
        });
      }
    }
    System.exit(failed.get() ? 1 : 0);
  }

  static void consume(Properties settings, String topic, int count) {
    boolean inGroup = settings.containsKey("group.id");
    try (var consumer = consumer(settings)) {
      if (inGroup) {
        consumer.subscribe(List.of(topic));
      } else {
        consumer.assign(List.of(new TopicPartition(topic, 0)));
      }
      while (count > 0) {
        for (var record : consumer.poll(POLL)) {
          System.out.println(record.value());
          count--;
        }
        if (inGroup) consumer.commitSync();
      }
    }
  }

  static void transform(Properties settings, String from, String to, int fatal) {
    settings.put("isolation.level", "read_committed");
    settings.put("max.poll.records", "10");
    var producer = producer(settings);
    producer.initTransactions();
    var consumer = consumer(settings);
    consumer.subscribe(List.of(from));
    for (int transactions = 0; ; ) {
      var records = consumer.poll(POLL);
      if (records.isEmpty()) continue;
      producer.beginTransaction();
      for (var record : records) producer.send(new ProducerRecord<>(to, record.value() + "-done"));
      producer.flush();
      if (++transactions == fatal) Runtime.getRuntime().halt(9);
      producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
      producer.commitTransaction();
    }
  }
}
