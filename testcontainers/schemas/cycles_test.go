package schemas_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestRowsInACycleRaiseAnAlarmUntilItIsBroken(t *testing.T) {
	s := testenv.New(t)
	log := createTable(s, "ring", "id INT PRIMARY KEY, at DATETIME, up INT REFERENCES {app}.ring (id)")
	for _, up := range []int{2, 1, 3} {
		log.addRow(false, daysAgo(900), up)
	}
	log.addRow(true, daysAgo(900), 1)
	log.register().RequireSuccess()
	log.call("set_policy", "max_attempts", 1, false)
	s.DrainJob("timebased").RequireExitCode(1, "rows_deleted=1", "2 row(s) cannot be deleted", "the key (1) refers to itself")
	log.requirePurged()
	require.Contains(t, s.Query("SELECT alarm FROM alarms"), "dead_letter")

	s.Exec("UPDATE {app}.ring SET up = NULL WHERE id IN (1, 3)")
	s.DrainJob("timebased").RequireSuccess("rows_deleted=3")
	s.RequireAlarms()
}

// Two tables with keys of text and of two columns, in which each row refers to one row or to none.
func TestARunFailsExactlyWhenExpiredRowsFormACycle(t *testing.T) {
	base := testenv.New(t)
	rapid.Check(t, func(t *rapid.T) {
		s := base.WithTester(t)
		s.Exec(`SET foreign_key_checks = 0;
			CREATE OR REPLACE TABLE {app}.t0 (id VARCHAR(9) PRIMARY KEY, at DATETIME, up0 VARCHAR(9) REFERENCES {app}.t0 (id), up1 VARCHAR(9) REFERENCES {app}.t1 (id));
			CREATE OR REPLACE TABLE {app}.t1 (site INT DEFAULT 1, id VARCHAR(9) UNIQUE, at DATETIME, PRIMARY KEY (site, id),
				up0 VARCHAR(9) REFERENCES {app}.t0 (id), up1 VARCHAR(9) REFERENCES {app}.t1 (id))`)
		const rows = 6
		var up [rows]int
		var unexpired [rows]bool
		for i := range rows {
			up[i], unexpired[i] = rapid.IntRange(-1, rows-1).Draw(t, "refers to"), rapid.IntRange(0, 3).Draw(t, "age") == 3
			days := map[bool]int{true: 1, false: 900}[unexpired[i]]
			s.Exec(fmt.Sprintf("SET STATEMENT foreign_key_checks = 0 FOR INSERT INTO {app}.t%d (id, at, up%d) VALUES (?, ?, NULLIF(?, -1))", i%2, (up[i]+2)%2), i, daysAgo(days), up[i])
		}
		s.Exec(`SET foreign_key_checks = 1; CALL register_table_with('{app}', 't0', 'at', NULL, '{"enable": true}');
			CALL register_table_with('{app}', 't1', 'at', NULL, '{"enable": true}'); CALL forget_progress('{app}', 't0'); CALL forget_progress('{app}', 't1')`)

		exit, isRetained := 0, map[int]bool{}
		for i := range rows {
			isCycle, isExpired := false, !unexpired[i]
			for at, steps := up[i], 0; at >= 0 && steps < rows; at, steps = up[at], steps+1 {
				isCycle, isExpired = isCycle || at == i, isExpired && !unexpired[at]
			}
			if isCycle && isExpired {
				exit = 1
			}
			for at := i; (isCycle || unexpired[i]) && at >= 0 && !isRetained[at]; at = up[at] {
				isRetained[at] = true
			}
		}
		s.DrainJob("timebased").RequireExitCode(exit)
		for i := range rows {
			require.Equal(t, isRetained[i], s.QueryInt(fmt.Sprintf("SELECT COUNT(*) FROM {app}.t%d WHERE id = ?", i%2), i) == 1, "row %d", i)
		}
	})
}

// The check of a foreign key locks rows of the other table, so two chunks at once would get in each other's way.
func TestTablesThatReferenceEachOtherAreProcessedSerially(t *testing.T) {
	s := testenv.New(t)
	var tables []*table
	for name, other := range map[string]string{"here": "there", "there": "here"} {
		log := createTable(s, name, "id INT PRIMARY KEY, at DATETIME, up INT REFERENCES {app}."+other+" (id)")
		log.addRow(true, daysAgo(900), nil)
		s.Exec("CREATE TRIGGER {app}.alone_" + name + " BEFORE DELETE ON {app}." + name + ` FOR EACH ROW
			IF GET_LOCK('{app}', 0) THEN DO SLEEP(1), RELEASE_LOCK('{app}'); ELSE SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'both at once'; END IF`)
		tables = append(tables, log)
	}
	for _, log := range tables {
		log.register().RequireSuccess()
	}
	s.DrainJob("timebased").RequireSuccess("rows_deleted=2")
	for _, log := range tables {
		log.requirePurged()
	}
}

func TestAPersonInTablesThatReferToEachOtherIsErasedByTheSecondAttempt(t *testing.T) {
	s := testenv.New(t)
	s.SetDeceased(map[string]int{dead: 100})
	first := createTable(s, "here", personTableColumns+", up INT REFERENCES {app}.there (id)")
	second := createTable(s, "there", personTableColumns+", up INT REFERENCES {app}.here (id)")
	second.addRow(true, daysAgo(1), dead, first.addRow(true, daysAgo(1), dead, nil))
	first.register("--person-column", "person").RequireSuccess()
	second.register("--person-column", "person").RequireSuccess()
	s.DrainJob("deceased").RequireExitCode(1, "rows of a registered table refer to them")
	s.BackdateState("2 MINUTE")
	s.DrainJob("deceased").RequireSuccess()
	first.requirePurged()
	second.requirePurged()
	s.RequireAlarms()
}

// With so few rows, and a table for the other key that is nearly empty, the server would choose a join buffer.
func TestACycleIsFoundInATinyTable(t *testing.T) {
	s := testenv.New(t)
	const columns = "id VARCHAR(9) PRIMARY KEY, at DATETIME, up VARCHAR(9) REFERENCES {app}.ring (id), aside VARCHAR(9) REFERENCES {app}.other (id)"
	log, other := createTable(s, "ring", columns), createTable(s, "other", columns)
	log.addRow(true, daysAgo(900), 2, nil)
	log.addRow(false, daysAgo(900), 3, nil)
	log.addRow(false, daysAgo(900), 2, nil)
	other.addRow(false, daysAgo(1), nil, nil)
	other.addRow(true, daysAgo(900), 3, nil)
	other.addRow(true, daysAgo(900), 3, nil)
	log.register().RequireSuccess()
	other.register().RequireSuccess()
	s.DrainJob("timebased").RequireExitCode(1, "the key (2) refers to itself")
	log.requirePurged()
	other.requirePurged()
}
