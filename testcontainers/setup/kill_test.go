package setup_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestAKilledSetupLeavesTheOwnerLockedAndIsFinishedByTheNext(t *testing.T) {
	h := newHost(t)
	startTime := time.Now()
	newHostOnServer(t, testenv.SharedServer(t)).setup("{app}.LogEntry").RequireSuccess()
	whole := time.Since(startTime)

	rapid.Check(t, func(r *rapid.T) {
		p := h.start(h.setupCommand("{app}.LogEntry"))
		time.Sleep(whole * time.Duration(rapid.IntRange(1, 60).Draw(r, "percent")) / 100)
		_ = p.Cmd.Process.Kill()
		h.finish(p)
		testenv.WaitUntil(r, "the server to finish what it was sent", func() bool {
			return h.QueryInt("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE USER IN (?, ?)", h.AppSchema+"_first", h.Schema+"_owner") == 0
		})
		require.Empty(r, h.Query("SELECT User FROM mysql.global_priv WHERE "+isSchemaAccount+
			" AND User LIKE '%owner%' AND (User LIKE '%parked' OR NOT JSON_EXTRACT(Priv, '$.account_locked') <=> 'true')"))
	})
	h.setup("{app}.LogEntry").RequireSuccess()
	h.requireOwnerLocked()
	h.requireOwnerIsDefiner()
	h.requireJobsWork()
}

func TestTheServerRestoresTheRenamedOwnerWhenSetupIsKilled(t *testing.T) {
	t.Parallel()
	// The login as the owner stalls, which root's does not.
	h := newHostOnServer(t, testenv.StartDedicatedServer(t, "--init-connect=DO SLEEP(15)"))
	h.admin = h.DSN("root")
	h.Exec(fmt.Sprintf("CREATE USER %s_owner IDENTIFIED BY '%s' ACCOUNT LOCK", h.Schema, testenv.Password))
	p := h.start(h.setupCommand("{app}.LogEntry"))
	const parked = "SELECT COUNT(*) FROM mysql.global_priv WHERE User LIKE '%parked'"
	testenv.WaitUntil(t, "the loan", func() bool { return h.QueryInt("SELECT IS_USED_LOCK(?) IS NOT NULL", "setup ready "+h.Schema) == 1 })
	require.Equal(t, 1, h.QueryInt(parked))
	require.NoError(t, p.Cmd.Process.Kill())
	h.finish(p)

	testenv.WaitUntil(t, "the owner", func() bool { return h.QueryInt(parked) == 0 })
	h.requireOwnerLocked()
	require.Equal(t, 1, h.QueryInt("SELECT COUNT(*) FROM mysql.user WHERE User = ? AND authentication_string = PASSWORD(?)", h.Schema+"_owner", testenv.Password))
}

func TestSetupRepairsAServerThatStoppedWhileTheOwnerWasRenamed(t *testing.T) {
	h := newHost(t)
	h.setup("{app}.LogEntry").RequireSuccess()
	accounts := h.dumpAccounts()
	for _, temporaryAccount := range []string{"", "; CREATE USER %[1]s_owner IDENTIFIED BY 'random'"} {
		h.Exec(fmt.Sprintf("RENAME USER %[1]s_owner TO %[1]s_owner_parked"+temporaryAccount, h.Schema))
		h.setup().RequireSuccess()
		require.Equal(t, accounts, h.dumpAccounts())
	}
	h.requireJobsWork()
}

func TestTwoSetupsAtOnceAgree(t *testing.T) {
	h := newHost(t)
	first, second := h.start(h.setupCommand("{app}.LogEntry")), h.start(h.setupCommand("{app}.LogEntry"))
	h.finish(first).RequireSuccess()
	h.finish(second).RequireSuccess()
	h.requireOwnerLocked()
	h.requireJobsWork()
}
