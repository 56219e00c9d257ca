import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/**
 * Samples BOOTSTRAP: one tour of the admin client, the producer and the consumer, with nulls, empty
 * values, headers and timestamps under each codec. It prints what it is told, for samples.txt.
 */
public class Samples {
  static final String TOPIC = "samples";
  static final TopicPartition FIRST = new TopicPartition(TOPIC, 0);
  static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");

  public static void main(String[] args) throws Exception {
    var settings = new Properties();
    settings.put("bootstrap.servers", args[0]);
    settings.put("client.id", "java");
    try (var admin = Admin.create(settings)) {
      var topic = new NewTopic(TOPIC, Optional.of(1), Optional.of((short) 1));
      admin.createTopics(List.of(topic.configs(Map.of("retention.ms", "-1")))).all().get();
      for (String codec : CODECS) write(settings, codec);
      read(settings);
      administer(admin);
    }
  }

  static void write(Properties shared, String codec) throws Exception {
    var settings = (Properties) shared.clone();
    settings.put("compression.type", codec);
    settings.put("linger.ms", "60000");
    long time = 1000L * (CODECS.indexOf(codec) + 1);
    try (var producer = Client.producer(settings)) {
      var full = new ProducerRecord<>(TOPIC, 0, time, "key", "ab".repeat(50));
      full.headers().add("text", "x".getBytes(UTF_8)).add("empty", new byte[0]).add("null", null);
      producer.send(full);
      producer.send(new ProducerRecord<String, String>(TOPIC, 0, time + 10, "", null));
      var last = producer.send(new ProducerRecord<>(TOPIC, 0, time + 20, null, ""));
      producer.flush();
      System.out.println(codec + " ends at offset " + last.get().offset());
    }
  }

  static void read(Properties settings) {
    try (var consumer = Client.consumer((Properties) settings.clone())) {
      consumer.assign(List.of(FIRST));
      consumer.seek(FIRST, 1);
      while (consumer.position(FIRST) < 3L * CODECS.size()) {
        for (var record : consumer.poll(Client.POLL)) {
          var line = new StringBuilder(record.offset() + " at " + record.timestamp());
          line.append(" key " + record.serializedKeySize());
          line.append(" value " + record.serializedValueSize());
          for (var header : record.headers()) {
            line.append(" " + header.key() + " " + (header.value() == null ? -1 : header.value().length));
          }
          System.out.println(line);
        }
      }
      for (long time : new long[] {0, 1005, 2005, 3011, 4500, 5020, 5021}) {
        var found = consumer.offsetsForTimes(Map.of(FIRST, time)).get(FIRST);
        System.out.println("time " + time + " is at " + (found == null ? "none" : found.offset()));
      }
    }
  }

  static void administer(Admin admin) throws Exception {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, TOPIC);
    var retention = admin.describeConfigs(List.of(resource)).all().get().get(resource).get("retention.ms");
    System.out.println("retention.ms is " + retention.value() + " from " + retention.source());
    var change = new AlterConfigOp(new ConfigEntry("segment.ms", "60000"), AlterConfigOp.OpType.SET);
    admin.incrementalAlterConfigs(Map.of(resource, List.of(change))).all().get();

    var description = admin.describeTopics(List.of(TOPIC)).allTopicNames().get().get(TOPIC);
    System.out.println("the ISR has " + description.partitions().get(0).isr().size());
    var election = admin.electLeaders(ElectionType.PREFERRED, Set.of(FIRST)).partitions().get();
    System.out.println("electing: " + election.get(FIRST).get().getClass().getSimpleName());
    admin.createPartitions(Map.of(TOPIC, NewPartitions.increaseTo(2))).all().get();
    admin.deleteTopics(List.of(TOPIC)).all().get();
  }
}
