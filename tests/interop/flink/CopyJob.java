import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** CopyJob BOOTSTRAP FROM TO: an exactly-once Flink job, on an embedded cluster, that fails once. */
public class CopyJob {
  public static void main(String[] args) throws Exception {
    var settings = new Configuration();
    settings.setString("restart-strategy.type", "fixed-delay");
    settings.setString("restart-strategy.fixed-delay.attempts", "1");
    for (String host : new String[] {"rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"}) {
      settings.setString(host, "127.0.0.1");
    }
    var flink = StreamExecutionEnvironment.createLocalEnvironment(1, settings);
    flink.enableCheckpointing(500);

    var source = KafkaSource.<String>builder()
        .setBootstrapServers(args[0])
        .setTopics(args[1])
        .setGroupId("flink")
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setBounded(OffsetsInitializer.latest())
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .setProperty("max.poll.records", "5")
        .build();
    var sink = KafkaSink.<String>builder()
        .setBootstrapServers(args[0])
        .setRecordSerializer(KafkaRecordSerializationSchema.builder()
            .setTopic(args[2])
            .setValueSerializationSchema(new SimpleStringSchema())
            .build())
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix("flink")
        .setProperty("transaction.timeout.ms", "600000")
        .build();
    flink.fromSource(source, WatermarkStrategy.noWatermarks(), "input").map(new FailOnce()).sinkTo(sink);
    flink.execute();
  }

  /** Fails when some output is checkpointed and some more is not. */
  static class FailOnce extends RichMapFunction<String, String>
      implements CheckpointedFunction, CheckpointListener {
    boolean restored;
    boolean outputIsCheckpointed;
    int sinceSnapshot;
    int inSnapshots;

    @Override
    public String map(String value) throws Exception {
      if (restored && inSnapshots + sinceSnapshot == 0) System.out.println("restored at " + value);
      if (!restored) Thread.sleep(20);
      if (++sinceSnapshot > 10 && outputIsCheckpointed && !restored) {
        throw new IllegalStateException("the planned failure");
      }
      return value + "-done";
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {
      restored = context.isRestored();
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
      inSnapshots += sinceSnapshot;
      sinceSnapshot = 0;
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      outputIsCheckpointed = inSnapshots > 0;
    }
  }
}
