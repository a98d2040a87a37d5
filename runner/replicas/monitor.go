// Package replicas measures replication lag, which a procedure on the primary cannot see.
package replicas

import (
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

const (
	readInterval = 250 * time.Millisecond
	readTimeout  = 700 * time.Millisecond
)

// Reading is the state of one listed server.
type Reading struct {
	Address string
	Lag     float64
	// ExemptReason is empty unless the server's lag is ignored.
	ExemptReason string
	Err          error
}

// Monitor reads the lag of some replicas, at most once per readInterval.
type Monitor struct {
	primary  server
	replicas []*server
	log      *slog.Logger

	mu     sync.Mutex
	readAt time.Time
	lag    *float64
	warned map[string]bool
}

// New returns a Monitor for addresses, which use the account and the TLS settings of the primary, which db is connected to.
func New(db *database.DB, primary *mysql.Config, addresses []string, log *slog.Logger) (*Monitor, error) {
	m := &Monitor{primary: server{db: db}, log: log, warned: map[string]bool{}}
	for _, address := range addresses {
		config := primary.Clone()
		config.Net, config.Addr, config.DBName = "tcp", address, ""
		if config.TLS != nil {
			config.TLS.ServerName = ""
		}
		db, err := database.Open(config, 1, log)
		if err != nil {
			return nil, err
		}
		m.replicas = append(m.replicas, &server{address: address, db: db})
	}
	return m, nil
}

// Close closes the connections to the replicas.
func (m *Monitor) Close() {
	for _, replica := range m.replicas {
		replica.db.Close()
	}
}

// GetMaxLag returns the maximum lag in seconds, or nil if that of any replica cannot be read.
func (m *Monitor) GetMaxLag(ctx context.Context) *float64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.readAt) < readInterval {
		return m.lag
	}
	m.lag = new(0.0)
	for _, reading := range m.ReadAll(ctx) {
		if reading.Err != nil && !m.warned[reading.Address] && ctx.Err() == nil {
			m.log.Warn(fmt.Sprintf("the lag of replica %s cannot be read: %v", reading.Address, reading.Err))
		}
		if m.warned[reading.Address] = reading.Err != nil; reading.Err != nil {
			m.lag = nil
		} else if m.lag != nil {
			*m.lag = max(*m.lag, reading.Lag)
		}
	}
	m.readAt = time.Now()
	return m.lag
}

// ReadAll reads each listed server once. It is not for concurrent use.
func (m *Monitor) ReadAll(ctx context.Context) []Reading {
	readings := make([]Reading, len(m.replicas))
	if len(readings) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	primaryErr := m.primary.readIdentity(ctx)

	var readers sync.WaitGroup
	for i, replica := range m.replicas {
		readings[i] = Reading{Address: replica.address, Err: primaryErr}
		if primaryErr == nil {
			readers.Go(func() { readings[i].Err = m.readReplica(ctx, replica) })
		}
	}
	readers.Wait()
	for i, replica := range m.replicas {
		if readings[i].Err == nil {
			readings[i] = m.buildReading(replica)
		}
	}
	return readings
}

// readReplica reads the identity and the replication sources of a listed server.
func (m *Monitor) readReplica(ctx context.Context, replica *server) error {
	if replica.identity == nil {
		// It may be the primary under another name, where our pool can have reached the account's connection limit.
		firstAttemptCtx, cancel := context.WithTimeout(ctx, readTimeout/3)
		defer cancel()
		if database.IsConnectionLimit(replica.readIdentity(firstAttemptCtx)) {
			m.primary.db.CloseIdleConnections()
		}
	}
	if err := replica.readIdentity(ctx); err != nil {
		return err
	}
	if replica.isSameServer(&m.primary) {
		replica.db.Close()
		return nil
	}
	return replica.readSources(ctx)
}
