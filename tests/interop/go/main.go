// franz-go, behind the command line that clients.sh describes.
package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

var ctx = context.Background()

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// option translates one of Kafka's settings.
func option(key, value string) []kgo.Opt {
	millis := func() time.Duration { return must(time.ParseDuration(value + "ms")) }
	switch key {
	case "client.id":
		return []kgo.Opt{kgo.ClientID(value)}
	case "acks":
		acks := map[string]kgo.Acks{"0": kgo.NoAck(), "1": kgo.LeaderAck(), "all": kgo.AllISRAcks()}
		return []kgo.Opt{kgo.RequiredAcks(acks[value])}
	case "enable.idempotence":
		if value == "true" {
			return nil
		}
		return []kgo.Opt{kgo.DisableIdempotentWrite()}
	case "compression.type":
		return []kgo.Opt{kgo.ProducerBatchCompression(map[string]kgo.CompressionCodec{
			"gzip": kgo.GzipCompression(), "snappy": kgo.SnappyCompression(),
			"lz4": kgo.Lz4Compression(), "zstd": kgo.ZstdCompression(),
		}[value])}
	case "group.id":
		return []kgo.Opt{kgo.ConsumerGroup(value)}
	case "group.protocol":
		if value == "consumer" {
			return []kgo.Opt{kgo.ServerSideBalancer()}
		}
		return nil
	case "session.timeout.ms":
		return []kgo.Opt{kgo.SessionTimeout(millis())}
	case "heartbeat.interval.ms":
		return []kgo.Opt{kgo.HeartbeatInterval(millis())}
	case "transactional.id":
		return []kgo.Opt{kgo.TransactionalID(value)}
	}
	panic("unknown setting " + key)
}

func produce(options []kgo.Opt, topic string) {
	client := must(kgo.NewClient(options...))
	defer client.Close()
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		record := &kgo.Record{Topic: topic, Value: []byte(lines.Text())}
		client.Produce(ctx, record, func(record *kgo.Record, err error) {
			check(err)
			fmt.Println(string(record.Value), "acked", record.Offset)
		})
	}
	check(client.Flush(ctx))
}

func consume(options []kgo.Opt, topic string, count int) {
	client := must(kgo.NewClient(append(options, kgo.ConsumeTopics(topic))...))
	defer client.Close()
	for count > 0 {
		fetches := client.PollFetches(ctx)
		check(fetches.Err())
		for _, record := range fetches.Records() {
			fmt.Println(string(record.Value))
			count--
		}
		if client.OptValue(kgo.ConsumerGroup) != "" {
			check(client.CommitUncommittedOffsets(ctx))
		}
	}
}

func transform(options []kgo.Opt, from, to string, fatal int) {
	session := must(kgo.NewGroupTransactSession(append(options,
		kgo.ConsumeTopics(from), kgo.FetchIsolationLevel(kgo.ReadCommitted()))...))
	// This aborts what an earlier instance left open, whose offsets would keep the group waiting.
	_, _, err := session.Client().ProducerID(ctx)
	check(err)
	for transactions := 0; ; {
		// Errors here only report that the group was lost. The client joins it again by itself.
		fetches := session.PollRecords(ctx, 10)
		fetches.EachError(func(_ string, _ int32, err error) { log.Print(err) })
		if fetches.Empty() {
			continue
		}
		check(session.Begin())
		var results []*kgo.Record
		for _, record := range fetches.Records() {
			results = append(results, &kgo.Record{Topic: to, Value: fmt.Appendf(nil, "%s-done", record.Value)})
		}
		check(session.ProduceSync(ctx, results...).FirstErr())
		if transactions++; transactions == fatal {
			os.Exit(9)
		}
		must(session.End(ctx, kgo.TryCommit))
	}
}

func main() {
	options := []kgo.Opt{
		kgo.SeedBrokers(strings.Split(os.Args[2], ",")...),
		kgo.MetadataMinAge(100 * time.Millisecond),
	}
	for _, argument := range os.Args {
		if key, value, found := strings.Cut(argument, "="); found {
			options = append(options, option(key, value)...)
		}
	}
	switch topic := os.Args[3]; os.Args[1] {
	case "produce":
		produce(options, topic)
	case "consume":
		consume(options, topic, must(strconv.Atoi(os.Args[4])))
	case "transform":
		transform(options, topic, os.Args[4], must(strconv.Atoi(os.Args[5])))
	}
}
