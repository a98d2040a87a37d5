package schemas_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// transaction is what the binlog has of one: its size, and the bytes of deleted rows by table.
type transaction struct {
	bytes   int
	deleted map[string]int
}

// captureTransactions lists the transactions that delete from the application's tables while work runs.
func captureTransactions(s *testenv.Env, work func()) (all []transaction) {
	s.Exec("FLUSH BINARY LOGS")
	file, _, _ := strings.Cut(s.Query("SHOW MASTER STATUS"), "|")
	work()

	const rowEventHeader = 34
	tables := map[string]string{}
	current := transaction{deleted: map[string]int{}}
	for line := range strings.Lines(s.Query("SHOW BINLOG EVENTS IN ?", file)) {
		cells := strings.Split(strings.TrimSpace(line), "|")
		if len(cells) < 6 || cells[0] != file {
			continue
		}
		start, _ := strconv.Atoi(cells[1])
		end, _ := strconv.Atoi(cells[4])
		current.bytes += end - start
		switch info := strings.Fields(cells[5]); cells[2] {
		case "Table_map":
			tables[info[1]] = strings.Trim(info[2], "()")
		case "Delete_rows_v1":
			if name, ours := strings.CutPrefix(tables[info[1]], s.AppSchema+"."); ours {
				current.deleted[name] += end - start - rowEventHeader
			}
		case "Xid":
			if len(current.deleted) > 0 {
				all = append(all, current)
			}
			current = transaction{deleted: map[string]int{}}
		}
	}
	require.NotEmpty(s.T, all)
	return all
}

func TestATransactionStaysSmall(t *testing.T) {
	t.Parallel()
	base := testenv.Install(t, testenv.StartDedicatedServer(t))
	base.SetDeceased(map[string]int{dead: 100})
	// In the binlog a row has a byte for its NULLs, then its columns.
	const parentBytes, childBytes = 1 + 4 + 5 + 11, 1 + 4 + 4

	for job, row := range map[string][]any{"timebased": {daysAgo(900), alive}, "deceased": {daysAgo(1), dead}} {
		parents := func(s *testenv.Env, name string, n int) *table {
			log := createTable(s, name+job, personTableColumns)
			for range n {
				log.addRow(true, row...)
			}
			log.addRow(false, daysAgo(1), alive)
			log.insert()
			return log
		}
		drain := func(log *table) []transaction {
			all := captureTransactions(log.Env, func() { log.DrainJob(job).RequireSuccess() })
			log.requirePurged()
			return all
		}

		for _, name := range []string{"readable", "hidden"} {
			t.Run(job+"/200 cascading children each/"+name, func(t *testing.T) {
				s := base.WithTester(t)
				log := parents(s, name, 250)
				child := map[string]string{"readable": "{app}", "hidden": "hidden"}[name] + ".cascading" + job
				s.Exec(fmt.Sprintf(`CREATE DATABASE IF NOT EXISTS hidden;
					CREATE TABLE %s (entry INT REFERENCES {app}.%s (id) ON DELETE CASCADE, n INT, PRIMARY KEY (entry, n));
					INSERT INTO %[1]s SELECT id, seq FROM {app}.%[2]s, seq_1_to_200 ORDER BY 1, 2`, child, log.name))
				log.register("--person-column", "person").RequireSuccess()
				require.Equal(t, name == "hidden", strings.Contains(log.call("check_table"), "GRANT SELECT ON"))
				// The binlog has no rows deleted by a cascade. Without the right to count them, their number is an estimate.
				for _, tx := range drain(log) {
					require.LessOrEqual(t, tx.deleted[log.name]/parentBytes*201, map[string]int{"readable": 10000, "hidden": 12000}[name])
				}
				s.RequireResult("SELECT COUNT(*) FROM "+child, "200")
				require.Equal(t, map[string]int{"readable": 250 * 200}[name], log.sumReceiptColumn("child_rows"))
			})
		}

		t.Run(job+"/an outsize parent goes last", func(t *testing.T) {
			s := base.WithTester(t)
			log := parents(s, "outsize", 3)
			s.Exec(`CREATE OR REPLACE TABLE {app}.part (id INT PRIMARY KEY, up INT, KEY (up)); CREATE OR REPLACE TABLE {app}.piece LIKE {app}.part;
				INSERT INTO {app}.part SELECT seq, IF(seq <= 4, seq, 2) FROM seq_1_to_22000; INSERT INTO {app}.piece SELECT seq, seq DIV 2 + 1 FROM seq_1_to_12000`)
			log.register("--person-column", "person").RequireSuccess()
			log.call("register_child", s.AppSchema, "part", "up", "id")
			s.Exec("CALL register_child('{app}', 'part', '{app}', 'piece', 'up', 'id')")
			all := drain(log)
			for _, tx := range all {
				require.LessOrEqual(t, (tx.deleted["part"]+tx.deleted["piece"])/childBytes, 10000)
			}
			require.Contains(t, all[len(all)-1].deleted, log.name)
			s.RequireResult("SELECT up FROM {app}.part UNION ALL SELECT up FROM {app}.piece", "4\n4\n4")
			require.Equal(t, 34000-3, log.sumReceiptColumn("child_rows"))
		})

		t.Run(job+"/the children of an outsize parent cascade", func(t *testing.T) {
			s := base.WithTester(t)
			log := parents(s, "deep", 1)
			s.Exec(`DROP TABLE IF EXISTS {app}.field, {app}.form; CREATE TABLE {app}.form (id INT PRIMARY KEY, up INT, KEY (up));
				CREATE TABLE {app}.field (up INT REFERENCES {app}.form (id) ON DELETE CASCADE);
				INSERT INTO {app}.form SELECT seq, 1 + (seq = 1) FROM seq_1_to_121; INSERT INTO {app}.field SELECT id FROM {app}.form, seq_1_to_200`)
			log.register("--person-column", "person").RequireSuccess()
			log.call("register_child", s.AppSchema, "form", "up", "id")
			for _, tx := range drain(log) {
				require.LessOrEqual(t, tx.deleted["form"]/childBytes*201, 10000)
			}
			s.RequireResult("SELECT up, COUNT(*) FROM {app}.field GROUP BY up", "1|200")
			require.Equal(t, 120*201, log.sumReceiptColumn("child_rows"))
		})

		t.Run(job+"/rows of 500 KB", func(t *testing.T) {
			s := base.WithTester(t)
			log := parents(s, "wide", 40)
			s.Exec(fmt.Sprintf(`ALTER TABLE {app}.%s ADD body LONGBLOB; UPDATE {app}.%[1]s SET body = REPEAT('x', 500000);
				CREATE OR REPLACE TABLE {app}.file (up INT, body MEDIUMTEXT, KEY (up)); INSERT INTO {app}.file SELECT 40, REPEAT('x', 500000) FROM seq_1_to_40`, log.name))
			log.register("--person-column", "person").RequireSuccess()
			log.call("register_child", s.AppSchema, "file", "up", "id")
			for _, tx := range drain(log) {
				require.Less(t, tx.bytes, 16<<20)
			}
			s.RequireResult("SELECT COUNT(*) FROM {app}.file", "0")
		})
	}
}

func TestLongKeysInSmallPackets(t *testing.T) {
	t.Parallel()
	base := testenv.Install(t, testenv.StartDedicatedServer(t, "--max-allowed-packet=64K"))
	base.SetDeceased(map[string]int{dead: 100})
	for name, c := range map[string]struct {
		index string
		every int
		child bool
	}{
		"dense": {every: 2}, "sparse": {every: 15}, "indexed": {index: ", KEY (at)", every: 2}, "children": {every: 2, child: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := base.WithTester(t)
			log := createTable(s, name, "id INT, at DATETIME, person CHAR(10), url VARCHAR(700) COLLATE utf8mb4_bin PRIMARY KEY, KEY (person)"+c.index)
			var expired int
			for i := range 40 * c.every {
				url := strings.Repeat("𝕏", 150) + strings.Repeat("/", 500) + fmt.Sprint(i*7919%1000)
				switch {
				case i%c.every != 0:
					log.addRow(false, daysAgo(1), alive, url)
				case i%(2*c.every) == 0:
					log.addRow(true, daysAgo(1), dead, url)
				default:
					log.addRow(true, daysAgo(900), alive, url)
					expired++
				}
				log.insert()
			}
			log.register("--person-column", "person").RequireSuccess()
			if c.child {
				s.Exec(`CREATE TABLE {app}.hit (url VARCHAR(700) COLLATE utf8mb4_bin, KEY (url)); INSERT INTO {app}.hit SELECT url FROM {app}.children;
					CALL register_child('{app}', 'children', '{app}', 'hit', 'url', 'url')`)
			}
			s.RunCommand("check").RequireSuccess()
			s.DrainJob("timebased", "--dry-run").RequireSuccess(fmt.Sprint("=", expired))
			s.DrainJob("timebased").RequireSuccess(fmt.Sprint("rows_deleted=", expired))
			s.DrainJob("deceased").RequireSuccess()
			log.requirePurged()
			if c.child {
				s.RequireResult("SELECT COUNT(*), COUNT(id) FROM {app}.hit LEFT JOIN {app}.children USING (url)", "40|40")
			}
			s.RequireAlarms()
		})
	}
}
