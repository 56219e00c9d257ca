// sarama BOOTSTRAP TOPIC: writes one batch, and prints what it finds at three times.
//
// This release never asks which versions a broker speaks, and leaves a batch's max timestamp unset.
package main

import (
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/IBM/sarama"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	settings := sarama.NewConfig()
	settings.Producer.RequiredAcks = sarama.WaitForAll
	settings.Producer.Return.Successes = true
	settings.Producer.Flush.Messages = 3
	client := must(sarama.NewClient(strings.Split(os.Args[1], ","), settings))
	topic := os.Args[2]

	var messages []*sarama.ProducerMessage
	for index, value := range []sarama.StringEncoder{"A", "B", "C"} {
		at := time.UnixMilli(int64(1000 * (index + 1)))
		messages = append(messages, &sarama.ProducerMessage{Topic: topic, Value: value, Timestamp: at})
	}
	must(0, must(sarama.NewSyncProducerFromClient(client)).SendMessages(messages))

	for _, at := range []int64{1000, 1500, 3000} {
		consumer := must(sarama.NewConsumerFromClient(client))
		reader := must(consumer.ConsumePartition(topic, 0, must(client.GetOffset(topic, 0, at))))
		fmt.Println(at, string((<-reader.Messages()).Value))
	}
}
