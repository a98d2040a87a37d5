//go:build faults

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const oldPartitions = 60

func newEnvWithManyPartitions(t *testing.T) (*testenv.Env, synthetic.Rows) {
	s := testenv.Install(t, testenv.StartDedicatedServer(t, "--innodb-flush-log-at-trx-commit=1", "--sync-binlog=1"))
	table := testenv.PartitionedTable{RowsPerPartition: 40, Key: "tidspunkt, id"}
	for i := oldPartitions; i > 0; i-- {
		table.Ages = append(table.Ages, 790+i*10)
	}
	before := s.CreatePartitionedTable("LogEntry", table)
	s.SetPolicy("partition_wait_days", 0)
	s.SetPolicy("brake_surprise_rows", 1000000)
	return s, before
}

// waitForTruncation waits for a random moment of a truncation, and returns its connection. That is 0 once the run has ended.
func waitForTruncation(s *testenv.Env, random *rand.Rand) (connection int) {
	testenv.WaitUntil(s.T, "a truncation", func() bool {
		connection = s.QueryInt("SELECT IFNULL(MAX(IS_USED_LOCK(CONCAT(DATABASE(), '.config'))), 0) FROM truncation")
		return connection != 0 || s.QueryInt("SELECT COUNT(*) FROM pass WHERE ended_at IS NOT NULL") > 0
	})
	time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond)
	return connection
}

func TestAKilledTruncationLeavesNoLockOnItsConnection(t *testing.T) {
	t.Parallel()
	s, before := newEnvWithManyPartitions(t)
	random := rand.New(rand.NewPCG(2027, 2))
	run := s.StartCommand("runner", "run", "timebased", "--drain")
	kills := 0
	for connection := waitForTruncation(s, random); connection != 0; connection = waitForTruncation(s, random) {
		// The connection may have ended since.
		_, _ = s.DB.Exec(fmt.Sprint("KILL QUERY ", connection))
		kills++
		// A leaked table lock would stop this count, and a leaked configuration lock would stop the job.
		const remaining = "SET STATEMENT lock_wait_timeout = 10 FOR SELECT COUNT(*) FROM {app}.LogEntry WHERE tidspunkt < NOW() - INTERVAL 730 DAY"
		rows, killed := s.QueryInt(remaining), time.Now()
		for rows > 0 && s.QueryInt(remaining) == rows {
			require.Less(t, time.Since(killed), 15*time.Second, "%s\n%s", run.Output(), s.Query("SELECT complete, stayed_because FROM receipt"))
			time.Sleep(5 * time.Millisecond)
		}
	}
	run.Wait().RequireSuccess()
	t.Log("kills:", kills, "truncations that said so:", len(run.TruncatedPartitions()))
	require.Greater(t, kills, 10)
	s.RequireRows(before.Without(testenv.IsExpired))
	s.RequireDeletedRowCount(len(before) - len(s.ReadRows()))
}

func TestKilledTruncationsAddUpAmongLateRowsAndHolds(t *testing.T) {
	t.Parallel()
	s, before := newEnvWithManyPartitions(t)
	s.Exec("CALL hold_person('0101300000', 'a complaint')")

	// No write is under way at a crash, so that it is known which have committed.
	var crashing sync.Mutex
	var late, kept int
	writing, stop := context.WithCancel(t.Context())
	var writer errgroup.Group
	writer.Go(func() (err error) {
		random := rand.New(rand.NewPCG(2027, 3))
		for i := 0; writing.Err() == nil && err == nil; i++ {
			time.Sleep(150 * time.Millisecond)
			crashing.Lock()
			// The two rows become the first and the last of their partition.
			age, person := 800+random.IntN(oldPartitions)*10, "0101401000"
			if late += 2; i%3 == 0 {
				person, kept = "0101300000", kept+2
			}
			_, err = s.DB.Exec(s.ExpandAppSchema(`INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt)
				VALUES (?, NOW() - INTERVAL ? DAY), (?, CURDATE() - INTERVAL ? DAY), (NULL, NOW())`), person, age+1, person, age+10)
			crashing.Unlock()
		}
		return err
	})

	random := rand.New(rand.NewPCG(2027, 4))
	held, kills, undone := []string{"0101300000"}, 0, 0
	for ; kills < 40; kills++ {
		run := s.StartCommand("runner", "run", "timebased", "--drain")
		connection := waitForTruncation(s, random)
		switch {
		case kills%10 == 4:
			crashing.Lock()
			s.Server.Crash()
			require.NoError(t, s.Server.Restart())
			s.DB.SetMaxIdleConns(0)
			crashing.Unlock()
		case kills%3 > 0:
			_, _ = s.DB.Exec(fmt.Sprint("KILL ", connection))
		}
		_ = run.Cmd.Process.Kill()
		run.Wait()
		undone += s.QueryInt("SELECT COUNT(*) FROM truncation")
		if connection == 0 {
			break
		}
		if kills%8 == 7 {
			// This person's row may have been read, and is known to be there only once the hold has returned.
			person := fmt.Sprint("01013010", 10+kills)
			s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) VALUES (?, NOW() - INTERVAL 805 DAY); CALL hold_person(?, 'a complaint')", person, person)
			there := s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE cprNrBorger = ?", person)
			crashing.Lock()
			late, kept, held = late+1, kept+there, append(held, person)
			crashing.Unlock()
		}
	}
	stop()
	require.NoError(t, writer.Wait())
	t.Log("kills:", kills, "intents left open:", undone, "late rows:", late, "of which held:", kept)
	require.Positive(t, undone)

	s.DrainJob("timebased").RequireSuccess()
	s.DrainJob("timebased", "--full").RequireSuccess()
	require.Equal(t, kept, s.QueryInt("SELECT COUNT(*) FROM {app}.LogEntry WHERE tidspunkt < NOW() - INTERVAL 730 DAY"))
	s.RequireRows(s.ReadRows().Without(testenv.IsExpired, held...))
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry PARTITION (young) WHERE bruger = 'nurse'", "40")
	s.RequireDeletedRowCount(len(before) - 40 + late - kept)
}
