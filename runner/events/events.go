// Package events publishes receipts to an AMQP exchange, at least once.
package events

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

const (
	confirmTimeout = 10 * time.Second
	maxBatchSize   = 5000
)

// Broker is the destination of receipts. TLS is nil for the system's CAs.
type Broker struct {
	URL      string
	Exchange string
	TLS      *tls.Config
}

type receipt struct {
	ID        uint64 `db:"id"`
	MessageID string `db:"message_id"`
	Rule      string `db:"rule"`
	Body      []byte `db:"body"`
}

// Publish sends all unpublished receipts over one connection, and returns how many the broker confirmed.
// A receipt counts as published only once a queue has taken it.
func Publish(ctx context.Context, db *database.DB, broker Broker) (sent int, err error) {
	uri, err := amqp.ParseURI(broker.URL)
	if err != nil {
		return 0, settings.Errorf("the broker's URL is not of the form amqps://user:password@host:5671/vhost")
	}
	if address, _ := netip.ParseAddr(uri.Host); uri.Scheme != "amqps" && uri.Host != "localhost" && !address.IsLoopback() {
		return 0, settings.Errorf("a broker that is not on loopback needs TLS: use amqps://")
	}
	// The first call also tells the alarms that receipts are meant to be published, even if the broker is down.
	var batch []receipt
	if err := db.Call(ctx, &batch, "unpublished_receipts"); err != nil {
		return 0, err
	}
	connection, err := amqp.DialConfig(broker.URL, amqp.Config{TLSClientConfig: broker.TLS, Dial: amqp.DefaultDial(confirmTimeout)})
	switch {
	case errors.Is(err, amqp.ErrCredentials):
		return 0, fmt.Errorf("the broker refused the login of %s: check the user and the password in the broker's URL", uri.Username)
	case errors.Is(err, amqp.ErrVhost):
		return 0, fmt.Errorf("the broker gives %s no access to the virtual host %s", uri.Username, uri.Vhost)
	case err != nil:
		return 0, fmt.Errorf("the broker is unreachable: %w", err)
	}
	defer func() { _ = connection.CloseDeadline(time.Now().Add(time.Second)) }()
	// The exchange is not declared, not even passively, since that takes a right that a write-only user may lack.
	channel, err := connection.Channel()
	if err == nil {
		err = channel.Confirm(false)
	}
	if err != nil {
		return 0, fmt.Errorf("the broker opened no channel: %w", err)
	}
	closed := channel.NotifyClose(make(chan *amqp.Error, 1))
	// Buffer a whole batch: the library blocks on a full channel.
	returned := channel.NotifyReturn(make(chan amqp.Return, maxBatchSize))

	for len(batch) > 0 && ctx.Err() == nil {
		ids, err := publishBatch(channel, broker.Exchange, batch[:min(len(batch), maxBatchSize)])
		if err != nil {
			return sent, annotateConfirmError(err, closed, broker.Exchange)
		}
		if len(returned) > 0 {
			return sent, fmt.Errorf("no queue is bound to the exchange %s for receipt.#, so the receipts remain unpublished", broker.Exchange)
		}
		list, _ := json.Marshal(ids)
		if err := db.Call(context.WithoutCancel(ctx), nil, "mark_published", string(list)); err != nil {
			return sent, err
		}
		sent, batch = sent+len(ids), nil
		if err := db.Call(context.WithoutCancel(ctx), &batch, "unpublished_receipts"); err != nil {
			return sent, err
		}
	}
	return sent, nil
}

// annotateConfirmError adds the cause to err. A broker reports a missing exchange or permission by closing the channel.
func annotateConfirmError(err error, closed <-chan *amqp.Error, exchange string) error {
	select {
	case cause := <-closed:
		if cause != nil && (cause.Code == amqp.NotFound || cause.Code == amqp.AccessRefused) {
			return fmt.Errorf("the exchange %s cannot be used: %w", exchange, cause)
		}
	case <-time.After(time.Second):
	}
	return fmt.Errorf("the broker did not confirm, so the next publish sends these receipts again: %w", err)
}

func publishBatch(channel *amqp.Channel, exchange string, batch []receipt) (ids []uint64, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), confirmTimeout)
	defer cancel()
	var confirms []*amqp.DeferredConfirmation
	for _, r := range batch {
		confirm, err := channel.PublishWithDeferredConfirmWithContext(ctx, exchange, "receipt."+r.Rule, true, false, amqp.Publishing{
			MessageId: r.MessageID, ContentType: "application/json", DeliveryMode: amqp.Persistent, Body: r.Body,
		})
		if err != nil {
			return nil, err
		}
		confirms, ids = append(confirms, confirm), append(ids, r.ID)
	}
	for _, confirm := range confirms {
		if isAcked, err := confirm.WaitContext(ctx); err != nil {
			return nil, err
		} else if !isAcked {
			return nil, errors.New("it refused a message or disconnected")
		}
	}
	return ids, nil
}
