package alarms_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestAReceiptListsRetainedRows(t *testing.T) {
	const last = "SELECT complete, rows_stayed, stayed_because FROM receipt ORDER BY id DESC LIMIT 1"
	for name, log := range map[string]synthetic.Log{"by key": {}, "by time": {TimeIndex: true}} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			log.Rows, log.Persons = 300, 100
			s.CreateLogTable(log)
			s.InsertRows(person, 3, 740)
			s.Exec("CALL hold_person(?, 'a case'); UPDATE {app}.LogEntry SET tidspunkt = NULL WHERE id = 300", person)
			s.AddRestrictingForeignKey("id <= 2", testenv.IsExpired)
			require.Error(t, s.DrainInSQL("timebased"))
			s.RequireResult(last, "0|6|3 on hold; 1 undated; 2 blocked by a foreign key, a trigger or a lock")
			s.Exec("DELETE FROM {app}.Claim")
			require.NoError(t, s.DrainInSQL("timebased"))
			s.RequireResult(last, "1|4|3 on hold; 1 undated")
		})
	}
}

func TestAPassIsIncompleteAfterAConfigurationChange(t *testing.T) {
	for name, decision := range map[string]string{
		"a shorter period": "CALL set_retention('{app}', 'LogEntry', 90, TRUE)",
		"a released hold":  "CALL release_person('" + person + "', 'closed')",
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			unexpired := s.CreateLogTable(synthetic.Log{Rows: 5, Days: 50})
			s.InsertRows("0202400001", 2, 100)
			s.InsertRows(person, 2, 740)
			s.InsertRows("0303500002", 30, 740)
			s.Exec("CALL hold_person(?, 'a case')", person)
			for len(s.ReadRows()) == 39 {
				require.NoError(t, s.RunInSQL("timebased", `{"chunk_rows": 5}`, 1))
			}
			s.Exec(decision)
			require.NoError(t, s.DrainInSQL("timebased"))
			require.NoError(t, s.DrainInSQL("timebased"))
			require.Len(t, s.ReadRows(), len(unexpired)+2)
			s.RequireResult("SELECT rows_deleted, complete, IFNULL(stayed_because, '') LIKE '%during the pass%' FROM receipt ORDER BY id", "30|0|1\n2|1|0")
		})
	}
}

func TestAnErasureThatAHoldStopsIsNotComplete(t *testing.T) {
	s := testenv.New(t)
	s.CreateLogTable(synthetic.Log{Rows: 5, Days: 50})
	s.InsertRows(person, 20, 1)
	s.SetDeceased(map[string]int{person: 100})
	for len(s.ReadRows()) == 25 {
		require.NoError(t, s.RunInSQL("deceased", `{"chunk_rows": 5}`, 1))
	}
	s.Exec("CALL hold_person(?, 'a case')", person)
	require.NoError(t, s.DrainInSQL("deceased"))
	s.RequireResult("SELECT rows_deleted, complete, rows_stayed, stayed_because FROM receipt", "5|0|15|the person was put on hold")
}
