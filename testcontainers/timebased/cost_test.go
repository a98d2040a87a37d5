package timebased_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// The counters are the server's, so the test has one to itself.
func TestAnIdleRunReadsAndWritesLittle(t *testing.T) {
	t.Parallel()
	s := testenv.Install(t, testenv.StartDedicatedServer(t))
	s.CreateLogTable(synthetic.Log{Rows: 150000, Persons: 500, Days: 600})
	s.InsertRows("0101309999", 50, 800)
	s.Exec("CALL hold_person('0101309999', 'a case')")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")

	counter := func(name string) int {
		return s.QueryInt("SELECT SUM(VARIABLE_VALUE) DIV 1 FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME LIKE ?", name)
	}
	for _, args := range [][]string{{"run", "timebased"}, {"run", "timebased", "--drain"}} {
		reads, bytes, receipts := counter("HANDLER_READ%"), counter("BINLOG_BYTES_WRITTEN"), s.QueryInt("SELECT COUNT(*) FROM receipt")
		s.RunCommand(args...).RequireSuccess("rows_deleted=0 ")
		// An idle run makes about 250 handler reads.
		require.Less(t, counter("HANDLER_READ%")-reads, 500, args)
		require.Positive(t, bytes)
		require.Less(t, counter("BINLOG_BYTES_WRITTEN")-bytes, 5000, args)
		require.Equal(t, receipts, s.QueryInt("SELECT COUNT(*) FROM receipt"), args)
	}

	// A late row goes within a day, and at once under --drain.
	s.InsertRows("0101308888", 1, 740)
	s.RunCommand("run", "timebased").RequireSuccess("rows_deleted=0 ")
	s.BackdateState("13 HOUR")
	s.RunCommand("run", "timebased").RequireSuccess("rows_deleted=1 ")
	s.InsertRows("0101308888", 2, 740)
	s.DrainJob("timebased").RequireSuccess("rows_deleted=2 ")
	s.RequireResult("SELECT COUNT(*) FROM {app}.LogEntry", "150050")
}

func TestEmptyPassesLeaveOneReceiptADay(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 100, Days: 600})
	for day := 1; day <= 2; day++ {
		for range 3 {
			s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")
		}
		require.Equal(t, day, s.QueryInt("SELECT COUNT(*) FROM receipt"))
		s.BackdateState("1 DAY")
	}
}

func TestAPolicyChangeStartsAPassOnlyOnItsOwnTable(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 110000, Persons: 500, Days: 600})
	s.Exec("CREATE TABLE {app}.Other LIKE {app}.LogEntry")
	s.EnableTable("Other")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")
	const passCount = `SELECT COUNT(*) FROM pass JOIN policy ON policy.id = pass.policy_id
		WHERE policy.table_name = 'LogEntry'`
	initialCount := s.QueryInt(passCount)

	s.Exec("CALL set_retention('{app}', 'Other', 800, FALSE)")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")
	require.Equal(t, initialCount, s.QueryInt(passCount))

	s.Exec("CALL set_retention('{app}', 'LogEntry', 800, FALSE)")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=0 ")
	require.Equal(t, initialCount+1, s.QueryInt(passCount))
}

// A run reads the version of each table several times, so a scan would make it quadratic in the number of tables.
func TestAConfigurationVersionIsReadByKey(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{})
	s.Exec("INSERT INTO config_version SELECT seq, 1 FROM seq_100_to_599")
	s.DB.SetMaxOpenConns(1)
	const readCount = `SELECT SUM(VARIABLE_VALUE) DIV 1 FROM information_schema.SESSION_STATUS
		WHERE VARIABLE_NAME LIKE 'HANDLER_READ%'`
	initialCount := s.QueryInt(readCount)
	s.Exec("CALL _get_config_version(1, @version)")
	require.Less(t, s.QueryInt(readCount)-initialCount, 50)
	require.Positive(t, s.QueryInt("SELECT @version"))
}
