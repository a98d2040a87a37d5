package database

import (
	"context"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v7"
	"github.com/jmoiron/sqlx"
)

const (
	// connectionLifetime lets a long-lived process follow a failover. The pool also returns to maxSize after this time.
	connectionLifetime = time.Minute
	// connectionLimitTimeout is how long a call waits while the server or the account is at its connection limit.
	connectionLimitTimeout = 20 * time.Second
)

// adaptivePool is a connection pool that shrinks when the server reports a connection limit.
type adaptivePool struct {
	*sqlx.DB
	maxSize int

	mu        sync.Mutex
	refusedAt time.Time
}

func newAdaptivePool(pool *sqlx.DB, maxSize int) *adaptivePool {
	pool.SetConnMaxLifetime(connectionLifetime)
	p := &adaptivePool{DB: pool, maxSize: maxSize}
	p.setSize(maxSize)
	return p
}

func (p *adaptivePool) setSize(size int) {
	p.SetMaxOpenConns(size)
	p.SetMaxIdleConns(size)
}

// acquireConnection returns a connection. At a connection limit it retries until a pooled or a new one is available.
func (p *adaptivePool) acquireConnection(ctx context.Context) (*sqlx.Conn, error) {
	var limitErr error
	delays := &backoff.ExponentialBackOff{
		InitialInterval: 5 * time.Millisecond, RandomizationFactor: 0.5, Multiplier: 2,
		MaxInterval: 250 * time.Millisecond,
	}
	conn, err := backoff.Retry(ctx, func() (*sqlx.Conn, error) {
		conn, err := p.Connx(ctx)
		if p.adjustSize(IsConnectionLimit(err)); IsConnectionLimit(err) {
			limitErr = err
			return nil, err
		}
		return conn, backoff.Permanent(err)
	}, backoff.WithBackOff(delays), backoff.WithMaxElapsedTime(connectionLimitTimeout))
	if err != nil && limitErr != nil && ctx.Err() != nil {
		return nil, limitErr
	}
	return conn, backoff.LastError(err)
}

func (p *adaptivePool) adjustSize(isRefused bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if isRefused {
		// Release one connection for the other job, a monitor or the application.
		p.refusedAt = time.Now()
		stats := p.Stats()
		p.setSize(max(min(stats.OpenConnections-1, stats.MaxOpenConnections), 1))
	} else if !p.refusedAt.IsZero() && time.Since(p.refusedAt) > connectionLifetime {
		p.refusedAt = time.Time{}
		p.setSize(p.maxSize)
	}
}

// CloseIdleConnections closes the idle connections, so that another pool can connect within the account's limit.
func (db *DB) CloseIdleConnections() {
	db.pool.SetMaxIdleConns(0)
	db.pool.SetMaxIdleConns(db.pool.maxSize)
}
