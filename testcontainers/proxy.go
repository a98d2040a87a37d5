package testcontainers

import (
	"context"
	"io"
	"net"
	"sync/atomic"
)

// Proxy passes TCP on to a server on loopback until it is frozen, after which connections stay open and silent.
type Proxy struct {
	listener net.Listener
	cancel   context.CancelFunc
	frozen   atomic.Bool
}

// NewProxy starts a proxy to the address.
func NewProxy(target string) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &Proxy{listener: listener, cancel: cancel}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", target)
			if err != nil {
				_ = client.Close()
				continue
			}
			context.AfterFunc(ctx, func() { _, _ = client.Close(), server.Close() })
			go func() { _, _ = io.Copy(freezableWriter{client, p}, server) }()
			go func() { _, _ = io.Copy(freezableWriter{server, p}, client) }()
		}
	}()
	return p, nil
}

type freezableWriter struct {
	to    io.Writer
	proxy *Proxy
}

func (g freezableWriter) Write(data []byte) (int, error) {
	if g.proxy.frozen.Load() {
		return len(data), nil
	}
	return g.to.Write(data)
}

// Addr is host:port.
func (p *Proxy) Addr() string { return p.listener.Addr().String() }

// Freeze drops all traffic from now on.
func (p *Proxy) Freeze() { p.frozen.Store(true) }

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	p.cancel()
	_ = p.listener.Close()
}
