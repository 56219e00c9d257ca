package main

import (
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// create makes the topic, and returns the seconds until each partition has acknowledged a record.
func create() float64 {
	client := connect(kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0))
	defer client.Close()
	start := time.Now()
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = []kmsg.CreateTopicsRequestTopic{{
		Topic:             *topic,
		NumPartitions:     int32(*partitions),
		ReplicationFactor: int16(*replicas),
		Configs: []kmsg.CreateTopicsRequestTopicConfig{
			{Name: "min.insync.replicas", Value: kmsg.StringPtr("2")},
		},
	}}
	// A cluster that is starting may know of too few brokers, or give one no place in the ISR.
	for {
		metadata, err := kmsg.NewPtrMetadataRequest().RequestWith(ctx, client)
		if err == nil && len(metadata.Brokers) >= *replicas {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	response, err := request.RequestWith(ctx, client)
	check(err)
	check(kerr.ErrorForCode(response.Topics[0].ErrorCode))

	var first []*kgo.Record
	for partition := range int32(*partitions) {
		first = append(first, &kgo.Record{Value: value(), Partition: partition})
	}
	check(client.ProduceSync(ctx, first...).FirstErr())
	return time.Since(start).Seconds()
}

func remove() float64 {
	client := connect()
	defer client.Close()
	start := time.Now()
	request := kmsg.NewPtrDeleteTopicsRequest()
	request.TopicNames = []string{*topic}
	request.Topics = []kmsg.DeleteTopicsRequestTopic{{Topic: topic}}
	response, err := request.RequestWith(ctx, client)
	check(err)
	check(kerr.ErrorForCode(response.Topics[0].ErrorCode))
	return time.Since(start).Seconds()
}
