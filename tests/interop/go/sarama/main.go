// sarama BOOTSTRAP RELEASE: manages a topic, writes, and reads alone and in a group. It prints what
// it is told.
//
// This release of sarama sends the versions that Kafka RELEASE had, whatever the broker speaks. It
// also leaves a batch's max timestamp unset.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/IBM/sarama"
)

var (
	brokers = strings.Split(os.Args[1], ",")
	name    = "sarama-" + os.Args[2] // Of the topic, the group and the transactional id.
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// Brokers hear of a change a moment after the controller has answered.
func await(condition func() bool) {
	for !condition() {
		time.Sleep(50 * time.Millisecond)
	}
}

func newSettings() *sarama.Config {
	settings := sarama.NewConfig()
	settings.Version = must(sarama.ParseKafkaVersion(os.Args[2]))
	settings.Metadata.AllowAutoTopicCreation = false
	settings.Producer.RequiredAcks = sarama.WaitForAll
	settings.Producer.Return.Successes = true
	settings.Producer.Partitioner = sarama.NewManualPartitioner
	settings.Producer.Retry.Max = 50
	settings.Producer.Transaction.Retry.Max = 200
	settings.Consumer.MaxWaitTime = 100 * time.Millisecond
	settings.Consumer.IsolationLevel = sarama.ReadCommitted
	settings.Consumer.Offsets.Initial = sarama.OffsetOldest
	return settings
}

func setting(admin sarama.ClusterAdmin, key string) string {
	resource := sarama.ConfigResource{Type: sarama.TopicResource, Name: name, ConfigNames: []string{key}}
	return must(admin.DescribeConfig(resource))[0].Value
}

func manageTopic(admin sarama.ClusterAdmin) {
	detail := &sarama.TopicDetail{NumPartitions: 1, ReplicationFactor: 3}
	fmt.Println("create:", admin.CreateTopic(name, detail, false))
	fmt.Println("create again:", admin.CreateTopic(name, detail, false).(*sarama.TopicError).Err)
	fmt.Println("grow:", admin.CreatePartitions(name, 2, nil, false))
	for _, id := range []int32{1, 2, 3} {
		await(func() bool {
			topics := must(admin.DescribeLogDirs([]int32{id}))[id][0].Topics
			return slices.ContainsFunc(topics, func(topic sarama.DescribeLogDirsResponseTopic) bool {
				return topic.Topic == name && len(topic.Partitions) == 2
			})
		})
	}
	fmt.Println("partitions:", len(must(admin.DescribeTopics([]string{name}))[0].Partitions))
	fmt.Println("replicas:", must(admin.ListTopics())[name].ReplicationFactor)

	forever := "-1"
	fmt.Println("alter:", admin.AlterConfig(sarama.TopicResource, name, map[string]*string{"retention.ms": &forever}, false))
	await(func() bool { return setting(admin, "retention.ms") == forever })
	if newSettings().Version.IsAtLeast(sarama.V2_3_0_0) {
		reset := map[string]sarama.IncrementalAlterConfigsEntry{
			"segment.ms": {Operation: sarama.IncrementalAlterConfigsOperationDelete}}
		must(0, admin.IncrementalAlterConfig(sarama.TopicResource, name, reset, false))
	}
}

func write() {
	settings := newSettings()
	settings.Producer.Flush.Messages = 3
	settings.Producer.Flush.Frequency = time.Second
	settings.Producer.Compression = sarama.CompressionZSTD
	producer := must(sarama.NewSyncProducer(brokers, settings))
	defer producer.Close()
	var batch []*sarama.ProducerMessage
	for index, value := range []sarama.StringEncoder{"A", "B", "C"} {
		at := time.UnixMilli(int64(1000 * (index + 1)))
		batch = append(batch, &sarama.ProducerMessage{Topic: name, Value: value, Timestamp: at})
	}
	fmt.Println("write:", producer.SendMessages(batch))
}

func writeTransactions() {
	settings := newSettings()
	settings.Net.MaxOpenRequests = 1
	settings.Producer.Idempotent = true
	settings.Producer.Transaction.ID = name
	producer := must(sarama.NewSyncProducer(brokers, settings))
	defer producer.Close()
	send := func(value sarama.StringEncoder) {
		must(0, producer.BeginTxn())
		_, offset, err := producer.SendMessage(&sarama.ProducerMessage{Topic: name, Value: value})
		fmt.Println("write", value, "at", offset, err)
	}
	send("aborted")
	fmt.Println("abort:", producer.AbortTxn())
	send("D")
	must(0, producer.AddMessageToTxn(&sarama.ConsumerMessage{Topic: name, Offset: 0}, name, nil))
	fmt.Println("commit:", producer.CommitTxn())
}

func readByTime(client sarama.Client) {
	for _, at := range []int64{1000, 1500, 3000} {
		consumer := must(sarama.NewConsumerFromClient(client))
		reader := must(consumer.ConsumePartition(name, 0, must(client.GetOffset(name, 0, at))))
		fmt.Println("at time", at, string((<-reader.Messages()).Value))
		reader.Close()
	}
}

// A member reads up to D, and describes its group meanwhile.
type member struct {
	admin sarama.ClusterAdmin
	stop  context.CancelFunc
}

func (member) Setup(sarama.ConsumerGroupSession) error   { return nil }
func (member) Cleanup(sarama.ConsumerGroupSession) error { return nil }
func (m member) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for message := range claim.Messages() {
		fmt.Println("the member reads", string(message.Value))
		session.MarkMessage(message, "")
		if string(message.Value) == "D" {
			group := must(m.admin.DescribeConsumerGroups([]string{name}))[0]
			fmt.Println("group:", group.State, group.Protocol, len(group.Members))
			m.stop()
		}
	}
	return nil
}

func readInGroup(admin sarama.ClusterAdmin) {
	committed := func() int64 {
		offsets := must(admin.ListConsumerGroupOffsets(name, map[string][]int32{name: {0}}))
		return offsets.GetBlock(name, 0).Offset
	}
	await(func() bool { return committed() == 1 }) // By the transaction.
	group := must(sarama.NewConsumerGroup(brokers, name, newSettings()))
	running, stop := context.WithCancel(context.Background())
	must(0, group.Consume(running, []string{name}, member{admin, stop}))
	fmt.Println("leave:", group.Close())
	fmt.Println("committed:", committed())
	fmt.Println("listed as:", must(admin.ListConsumerGroups())[name])
	fmt.Println("delete the group:", admin.DeleteConsumerGroup(name))
}

func main() {
	client := must(sarama.NewClient(brokers, newSettings()))
	admin := must(sarama.NewClusterAdminFromClient(client))
	manageTopic(admin)
	write()
	writeTransactions()
	readByTime(client)
	readInGroup(admin)
	fmt.Println("delete the topic:", admin.DeleteTopic(name))
}
