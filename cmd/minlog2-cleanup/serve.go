package main

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/database"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
	"github.com/minlog2/minlog2-cleanup/runner/web"
)

type serveCmd struct {
	Listen        string `env:"MINLOG2_LISTEN" default:"127.0.0.1:8080" placeholder:"ADDR" help:"Address to listen on (127.0.0.1:8080)."`
	TokenFile     string `env:"MINLOG2_TOKEN_FILE" xor:"access" placeholder:"FILE" help:"Holds the bearer token that the start URLs require."`
	OpenStartURLs bool   `name:"open-start-urls" xor:"access" help:"Let anyone who can reach the address start a job, as the Java service does."`
}

func (c serveCmd) Run(ctx context.Context, a *app) error {
	address, err := net.ResolveTCPAddr("tcp", c.Listen)
	if err != nil {
		return settings.Errorf("--listen: %w", err)
	}
	var token string
	if c.TokenFile != "" {
		if token, err = settings.ReadSecret(c.TokenFile); err != nil {
			return settings.Errorf("--token-file: %w", err)
		}
	} else if !address.IP.IsLoopback() && !c.OpenStartURLs {
		return settings.Errorf("%s is not loopback: protect the start URLs with --token-file, or open them with --open-start-urls", c.Listen)
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return err
	}
	db, err := database.Open(a.settings.Database, web.MaxConnections, a.log.Logger)
	if err != nil {
		return err
	}
	defer db.Close()

	server := &http.Server{
		Handler:           (&web.Server{Settings: a.settings, DB: db, Log: a.log.Logger, Token: token}).Handler(ctx),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
		ErrorLog:          slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	a.log.Info("listening on http://" + listener.Addr().String() + "/minlog2-cleanup/")
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}
