package main

import (
	"context"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/events"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

type publishCmd struct {
	BrokerURL string `required:"" env:"MINLOG2_BROKER_URL" placeholder:"URL" help:"amqps://user:password@host:5671/vhost"`
	BrokerCA  string `name:"broker-ca" env:"MINLOG2_BROKER_CA" placeholder:"FILE" help:"CA of the broker's certificate."`
	Exchange  string `env:"MINLOG2_EXCHANGE" default:"minlog2-cleanup" help:"An exchange that exists."`
}

func (c publishCmd) Run(ctx context.Context, a *app) (err error) {
	broker := events.Broker{URL: c.BrokerURL, Exchange: c.Exchange}
	if c.BrokerCA != "" {
		if broker.TLS, err = settings.ReadCA(c.BrokerCA); err != nil {
			return settings.Errorf("--broker-ca: %w", err)
		}
	}
	return a.withCurrentSchema(ctx, func(db *database.DB) error {
		sent, err := events.Publish(ctx, db, broker)
		if err == nil || sent > 0 {
			a.log.Info("receipts published", "count", sent)
		}
		return err
	})
}
