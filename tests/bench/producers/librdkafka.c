// The same as ours.cpp, with librdkafka.
#include <librdkafka/rdkafka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void fail(const char* why) {
  fprintf(stderr, "%s\n", why);
  exit(1);
}

static void on_delivery(rd_kafka_t* producer, const rd_kafka_message_t* message, void* unused) {
  if (message->err) fail(rd_kafka_err2str(message->err));
}

static void send_all(rd_kafka_t* producer, rd_kafka_topic_t* topic, long count, size_t size) {
  char* value = memset(malloc(size), 'x', size);
  while (count > 0) {
    const int queued = rd_kafka_produce(topic, RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, value,
                                        size, NULL, 0, NULL) == 0;
    if (!queued && rd_kafka_last_error() != RD_KAFKA_RESP_ERR__QUEUE_FULL) fail("cannot send");
    count -= queued;
    // Callbacks run only inside poll, which is too costly to call for every record.
    if (!queued || count % 1024 == 0) rd_kafka_poll(producer, queued ? 0 : 1);
  }
  rd_kafka_flush(producer, -1);
  free(value);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  char error[512];
  rd_kafka_conf_t* settings = rd_kafka_conf_new();
  if (rd_kafka_conf_set(settings, "bootstrap.servers", argv[1], error, sizeof error)) fail(error);
  for (int i = 5; i < argc; ++i) {
    const char* key = strsep(&argv[i], "=");
    if (rd_kafka_conf_set(settings, key, argv[i], error, sizeof error)) fail(error);
  }
  rd_kafka_conf_set_dr_msg_cb(settings, on_delivery);
  rd_kafka_t* producer = rd_kafka_new(RD_KAFKA_PRODUCER, settings, error, sizeof error);
  if (!producer) fail(error);
  rd_kafka_topic_t* topic = rd_kafka_topic_new(producer, argv[2], NULL);

  send_all(producer, topic, atol(argv[3]) / 10, atol(argv[4]));
  const double start = now();
  send_all(producer, topic, atol(argv[3]), atol(argv[4]));
  printf("%f\n", now() - start);
}
