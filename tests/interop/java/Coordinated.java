import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/**
 * Coordinated BOOTSTRAP: one tour of transactions and groups, right and wrong. It prints what it is
 * told, for coordinated.txt.
 */
public class Coordinated {
  static final String NAME = "coordinated"; // Of the topic, the group and the transactional id.
  static final TopicPartition FIRST = new TopicPartition(NAME, 0);
  static String bootstrap;

  public static void main(String[] args) throws Exception {
    bootstrap = args[0];
    try (var admin = Admin.create(settings())) {
      admin.createTopics(List.of(new NewTopic(NAME, 1, (short) 1))).all().get();
      transactions(admin);
      group(admin);
    }
  }

  static Properties settings(String... assignments) {
    return Client.settings(("- " + bootstrap + " " + String.join(" ", assignments)).split(" "));
  }

  static void say(String question, Callable<Object> answer) {
    try {
      System.out.println(question + ": " + answer.call());
    } catch (Exception error) {
      Throwable cause = error.getCause() == null ? error : error.getCause();
      System.out.println(question + ": " + cause.getClass().getSimpleName());
    }
  }

  static Callable<Object> done(Runnable action) {
    return () -> {
      action.run();
      return "done";
    };
  }

  static void read() {
    for (String isolation : List.of("read_committed", "read_uncommitted")) {
      try (var consumer = Client.consumer(settings("isolation.level=" + isolation, "fetch.max.wait.ms=10"))) {
        consumer.assign(List.of(FIRST));
        long end = consumer.endOffsets(List.of(FIRST)).get(FIRST);
        var values = new ArrayList<String>();
        while (consumer.position(FIRST) < end) {
          for (var record : consumer.poll(Client.POLL)) values.add(record.value() + "@" + record.offset());
        }
        System.out.println(isolation + " ends at " + end + ": " + values);
      }
    }
  }

  static void transactions(Admin admin) throws Exception {
    var zombie = Client.producer(settings("transactional.id=" + NAME));
    zombie.initTransactions();
    for (String value : List.of("committed", "aborted", "open")) {
      zombie.beginTransaction();
      zombie.send(new ProducerRecord<>(NAME, value)).get();
      if (value.equals("committed")) zombie.commitTransaction();
      if (value.equals("aborted")) zombie.abortTransaction();
    }
    read();
    var open = admin.describeTransactions(List.of(NAME)).description(NAME).get();
    say("described", () -> open.state() + " at epoch " + open.producerEpoch() + " on " + open.topicPartitions());
    say("listed", () -> admin.listTransactions().all().get().stream()
        .filter(each -> each.transactionalId().equals(NAME)).map(each -> each.state()).toList());
    var producer = admin.describeProducers(List.of(FIRST)).partitionResult(FIRST).get().activeProducers().get(0);
    say("on the partition", () -> "sequence " + producer.lastSequence() + ", open from "
        + producer.currentTransactionStartOffset());

    try (var successor = Client.producer(settings("transactional.id=" + NAME))) {
      successor.initTransactions();
      say("the zombie's commit", done(zombie::commitTransaction));
      zombie.close(Duration.ZERO);
    }
    say("its successor's epoch", () -> admin.describeTransactions(List.of(NAME)).description(NAME).get().producerEpoch());
    read();
    try (var patient = Client.producer(settings("transactional.id=patient", "transaction.timeout.ms=900001"))) {
      say("too long a timeout", done(patient::initTransactions));
    }
    timeout(admin);
  }

  static void timeout(Admin admin) throws Exception {
    admin.createTopics(List.of(new NewTopic("slow", 1, (short) 1))).all().get();
    var record = new ProducerRecord<String, String>("slow", "A");
    try (var slow = Client.producer(settings("transactional.id=slow", "transaction.timeout.ms=3000"))) {
      slow.initTransactions();
      slow.beginTransaction();
      slow.send(record).get();
      while (admin.describeTransactions(List.of("slow")).description("slow").get().state()
          != TransactionState.COMPLETE_ABORT) {
        Thread.sleep(200);
      }
      say("a record after the timeout", () -> slow.send(record).get());
      say("the commit then", done(slow::commitTransaction));
      say("the abort then", done(slow::abortTransaction));
      slow.beginTransaction();
      slow.send(record);
      say("the next commit", done(slow::commitTransaction));
    }
  }

  static String committed(KafkaConsumer<String, String> consumer) {
    var position = consumer.committed(Set.of(FIRST)).get(FIRST);
    return position == null ? "nothing" : position.offset() + " \"" + position.metadata() + "\"";
  }

  static void group(Admin admin) throws Exception {
    try (var member = Client.consumer(settings("group.id=" + NAME, "client.id=member", "fetch.max.wait.ms=10"));
        var outsider = Client.consumer(settings("group.id=" + NAME));
        var producer = Client.producer(settings("transactional.id=" + NAME))) {
      member.subscribe(List.of(NAME));
      while (member.assignment().isEmpty()) member.poll(Client.POLL);
      say("committed at first", () -> committed(member));
      member.commitSync(Map.of(FIRST, new OffsetAndMetadata(1, "a note")));
      say("committed with metadata", () -> committed(member));
      say("too much metadata", done(() -> member.commitSync(Map.of(FIRST, new OffsetAndMetadata(2, "x".repeat(5000))))));
      say("a commit from outside", done(() -> outsider.commitSync(Map.of(FIRST, new OffsetAndMetadata(2)))));

      producer.initTransactions();
      producer.beginTransaction();
      producer.sendOffsetsToTransaction(Map.of(FIRST, new OffsetAndMetadata(3)), member.groupMetadata());
      for (boolean stable : new boolean[] {false, true}) {
        var options = new ListConsumerGroupOffsetsOptions().requireStable(stable).timeoutMs(1000);
        say("while a transaction holds an offset, require_stable=" + stable, () ->
            admin.listConsumerGroupOffsets(NAME, options).partitionsToOffsetAndMetadata().get().values()
                .stream().map(each -> each.offset()).toList());
      }
      producer.commitTransaction();
      say("committed after it", () -> committed(member));

      var group = admin.describeConsumerGroups(List.of(NAME)).all().get().get(NAME);
      say("described", () -> group.groupState() + " with " + group.partitionAssignor() + " "
          + group.members().stream().map(each -> each.clientId() + each.assignment().topicPartitions()).toList());
      say("deleted while in use", () -> admin.deleteConsumerGroups(List.of(NAME)).all().get());
    }
    say("after leaving", () -> admin.describeConsumerGroups(List.of(NAME)).all().get().get(NAME).groupState());
    admin.deleteConsumerGroups(List.of(NAME)).all().get();
    say("offsets of a deleted group", () -> admin.listConsumerGroupOffsets(NAME).partitionsToOffsetAndMetadata().get());
  }
}
