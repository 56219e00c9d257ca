// The third-party client that loads both clusters: franz-go, with acks=all and idempotence.
// It does one thing, and prints one number.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

var (
	bootstrap  = flag.String("bootstrap", "", "host:port, with commas")
	topic      = flag.String("topic", "", "the topic")
	partitions = flag.Int("partitions", 3, "of a new topic")
	replicas   = flag.Int("replicas", 3, "of a new topic")
	records    = flag.Int("records", 0, "how many to write or read")
	size       = flag.Int("size", 100, "bytes in a record's value")
	batch      = flag.Int("batch", 16384, "bytes in a full batch")
	clients    = flag.Int("clients", 1, "producers in a crowd")
	rate       = flag.Int("rate", 5000, "records a second, for latency")
	percentile = flag.Int("percentile", 99, "of the latency")

	ctx = context.Background()
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Short backoffs, so that the time to a first record is the cluster's and not the client's.
func connect(options ...kgo.Opt) *kgo.Client {
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(strings.Split(*bootstrap, ",")...),
		kgo.DefaultProduceTopic(*topic),
		kgo.ProducerBatchCompression(kgo.NoCompression()),
		kgo.ProducerBatchMaxBytes(int32(*batch)),
		kgo.ProducerLinger(5 * time.Millisecond),
		kgo.MaxBufferedRecords((32 << 20) / *size),
		kgo.MetadataMinAge(10 * time.Millisecond),
		kgo.RetryBackoffFn(func(int) time.Duration { return 10 * time.Millisecond }),
		kgo.RequestRetries(10000),
		kgo.UnknownTopicRetries(-1),
		kgo.DisableClientMetrics(),
	}, options...)...)
	check(err)
	return client
}

func value() []byte {
	bytes := make([]byte, *size)
	rand.New(rand.NewSource(1)).Read(bytes)
	return bytes
}

// produce returns the seconds until every record is acknowledged.
func produce() float64 {
	client := connect(kgo.RecordPartitioner(kgo.StickyPartitioner()))
	defer client.Close()
	bytes := value()
	start := time.Now()
	for range *records {
		client.Produce(ctx, &kgo.Record{Value: bytes}, func(_ *kgo.Record, err error) { check(err) })
	}
	check(client.Flush(ctx))
	return time.Since(start).Seconds()
}

// crowd is like produce, from many producers. Each sends 100 records at a time to one partition, so
// that requests are the same size however many share the work.
func crowd() float64 {
	bytes := value()
	var group sync.WaitGroup
	start := time.Now()
	for index := range *clients {
		group.Go(func() {
			client := connect(kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ManualFlushing())
			for range *records / *clients / 100 {
				for range 100 {
					record := &kgo.Record{Value: bytes, Partition: int32(index % *partitions)}
					client.Produce(ctx, record, func(_ *kgo.Record, err error) { check(err) })
				}
				check(client.Flush(ctx))
			}
		})
	}
	group.Wait()
	return time.Since(start).Seconds()
}

// consume returns the seconds that it took to read the records.
func consume() float64 {
	client := connect(kgo.ConsumeTopics(*topic), kgo.FetchMaxWait(10*time.Millisecond))
	defer client.Close()
	start := time.Now()
	for left := *records; left > 0; {
		fetches := client.PollFetches(ctx)
		check(fetches.Err())
		left -= fetches.NumRecords()
	}
	return time.Since(start).Seconds()
}

// Go's own timers may round up to a millisecond, which is more than what is being measured.
func sleepUntil(due time.Time) {
	for time.Until(due) > 0 {
		left := syscall.NsecToTimespec(time.Until(due).Nanoseconds())
		_ = syscall.Nanosleep(&left, nil)
	}
}

// latency returns a percentile in milliseconds. Each record's clock starts when it is due,
// so a stall counts against every record that it delays.
func latency() float64 {
	client := connect(kgo.RecordPartitioner(kgo.RoundRobinPartitioner()), kgo.ProducerLinger(0))
	defer client.Close()
	bytes := value()
	for range *partitions {
		check(client.ProduceSync(ctx, &kgo.Record{Value: bytes}).FirstErr())
	}
	waits := make([]time.Duration, *records)
	start := time.Now()
	for index := range waits {
		due := start.Add(time.Duration(index) * time.Second / time.Duration(*rate))
		sleepUntil(due)
		client.Produce(ctx, &kgo.Record{Value: bytes}, func(_ *kgo.Record, err error) {
			check(err)
			waits[index] = time.Since(due)
		})
	}
	check(client.Flush(ctx))
	slices.Sort(waits)
	return waits[min(len(waits)**percentile/100, len(waits)-1)].Seconds() * 1000
}

func main() {
	flag.Parse()
	actions := map[string]func() float64{
		"create": create, "delete": remove,
		"produce": produce, "crowd": crowd, "consume": consume, "latency": latency,
	}
	action, known := actions[flag.Arg(0)]
	if !known {
		log.Fatalf("there is no action %q", flag.Arg(0))
	}
	fmt.Println(action())
}
