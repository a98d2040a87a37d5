// Command demo sets up a throwaway MariaDB, runs both jobs, checks the remaining rows, and writes a report.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/alecthomas/kong"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/fakeservice"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

const table = "minlog.LogEntry"

type demo struct {
	Binary string `default:"bin/minlog2-cleanup" type:"existingfile" help:"The runner."`
	Keep   bool   `help:"Leave the server and the service running until Ctrl-C."`
	Report string `default:"bin/demo-report.html" help:"Output path of the HTML report."`

	server *testcontainers.Server
	env    []string
}

func main() {
	parsed := kong.Parse(&demo{})
	parsed.FatalIfErrorf(parsed.Run())
}

func (d *demo) Run() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	startTime := time.Now().UTC()

	printStep("Starting a throwaway MariaDB and a fake PersonInformation service on loopback")
	if d.server, err = testcontainers.Start("--default-time-zone=+00:00"); err != nil {
		return err
	}
	defer d.server.Stop()
	register := fakeservice.NewRegister(20)
	service := fakeservice.Start(register, 20*time.Millisecond)
	defer service.Close()
	dir, err := os.MkdirTemp("", "minlog2-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	admin, cron := filepath.Join(dir, "admin.properties"), filepath.Join(dir, "minlog2-cleanup.properties")

	printStep("Filling %s with 300,000 generated rows of 30,000 persons, over three years", table)
	if _, err := d.server.Root.Exec("CREATE DATABASE minlog"); err != nil {
		return err
	}
	if err := (synthetic.Log{Table: table, Rows: 300_000, Persons: 30_000, Days: 1095}).Create(d.server.Root); err != nil {
		return err
	}
	before, err := synthetic.ReadRows(d.server.Root, table)
	if err != nil {
		return err
	}

	if err := d.runCommand(ctx, "setup", table, "--dir", dir, "--dsn", d.server.DSN("root", ""), "--service-url", service.BaseURL()); err != nil {
		return err
	}
	d.useConfig(admin)
	if err := d.runCommand(ctx, "register", table, "--time-column", "tidspunkt", "--person-column", "cprNrBorger", "--enable"); err != nil {
		return err
	}
	d.useConfig(cron)
	for _, job := range [][2]string{{"timebased", "250ms"}, {"deceased", "600ms"}} {
		if err := d.runInBudgets(ctx, job[0], job[1]); err != nil {
			return err
		}
	}
	for _, line := range []string{"status", "alarm"} {
		if err := d.runCommand(ctx, line); err != nil {
			return err
		}
	}

	after, err := synthetic.ReadRows(d.server.Root, table)
	if err != nil {
		return err
	}
	if err := after.CheckEqual(before.Without(synthetic.ExpiredPredicate(730)).Without(synthetic.DeceasedPredicate(register, 60))); err != nil {
		return err
	}
	printStep("%d of %d rows remain: exactly those that an independent Go implementation of the two rules retains", len(after), len(before))

	d.useConfig(admin)
	if err := d.runCommand(ctx, "report", "--from", startTime.Format("2006-01")+"-01", "--html", d.Report); err != nil {
		return err
	}
	printStep("Open %s in a browser to see what a data-protection officer gets", d.Report)

	if d.Keep {
		printStep("Running until Ctrl-C. In another terminal:")
		fmt.Printf("%s\nexport '%s'\n%s status\n", d.server.Client("minlog2_cleanup"), strings.Join(d.env, "' '"), d.Binary)
		<-ctx.Done()
	}
	return nil
}

func (d *demo) runInBudgets(ctx context.Context, job, budget string) error {
	for {
		if err := d.runCommand(ctx, "run", job, "--budget", budget); err != nil {
			return err
		}
		var operationCount int
		if err := d.server.Root.QueryRow("SELECT COUNT(*) FROM minlog2_cleanup.stack").Scan(&operationCount); err != nil || operationCount == 0 {
			return err
		}
		const query = "SELECT id, job, kind, subject, state FROM stack LIMIT 3"
		printStep("mariadb> %s  -- of %d", query, operationCount)
		client := d.server.Client("--table", "--execute", query, "minlog2_cleanup")
		client.Stdout, client.Stderr = os.Stdout, os.Stderr
		if err := client.Run(); err != nil {
			return err
		}
	}
}

func (d *demo) useConfig(properties string) {
	d.env = []string{"MINLOG2_CONFIG=" + properties}
	printStep("$ export %s", shellescape.QuoteCommand(d.env))
}

func (d *demo) runCommand(ctx context.Context, args ...string) error {
	printStep("$ minlog2-cleanup %s", shellescape.QuoteCommand(args))
	cmd := exec.CommandContext(ctx, d.Binary, args...)
	// The environment is limited to d.env, so that the user's own settings have no effect.
	cmd.Env, cmd.Stdout, cmd.Stderr = append([]string{}, d.env...), os.Stdout, os.Stderr
	return cmd.Run()
}

func printStep(format string, args ...any) { fmt.Printf("\n"+format+"\n", args...) }
