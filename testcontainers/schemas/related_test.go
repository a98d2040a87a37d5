package schemas_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

const personTableColumns = "id INT PRIMARY KEY, at DATETIME, person CHAR(10), KEY (person)"

func TestChildrenAreDeletedAtAnyDepth(t *testing.T) {
	s := testenv.New(t)
	s.Exec("CALL hold_person(?, 'a complaint')", held)
	s.SetDeceased(map[string]int{dead: 100, held: 100})
	visit := createTable(s, "visit", personTableColumns)
	levels := []*table{
		visit,
		createTable(s, "form", "id INT PRIMARY KEY, up INT REFERENCES {app}.visit (id)"),
		createTable(s, "field", "id INT PRIMARY KEY, up BIGINT, KEY (up)"),
		createTable(s, "edit", "id INT PRIMARY KEY, up INT REFERENCES {app}.field (id)"),
		createTable(s, "mark", "id INT PRIMARY KEY, up INT REFERENCES {app}.edit (id) ON DELETE CASCADE"),
	}
	// The first 31 rows are the dead person's, and all have lower ids than the others at their level.
	visit.addRow(false, daysAgo(1), dead)
	for _, person := range []string{alive, held, alive} {
		visit.addRow(person != held, daysAgo(900), person)
		visit.addRow(false, daysAgo(1), person)
	}
	for depth, child := range levels[1:] {
		parent := levels[depth]
		for id := range 2 * (len(parent.retained) + len(parent.deleted)) {
			child.addRow(slices.Contains(parent.deleted, id/2+1), id/2+1)
		}
		child.insert()
	}
	visit.register("--person-column", "person").RequireSuccess()

	addChild := func(parent, child string) *testenv.Process {
		return s.RunAs("admin", "child", "add", "{app}."+parent, "{app}."+child, "--columns", "up", "--parent-columns", "id")
	}
	addChild("form", "field").RequireExitCode(2, "not registered")
	addChild("visit", "form").RequireSuccess("up = id")
	s.RequireResult("CALL register_child('{app}', 'form', '{app}', 'field', 'up', 'id')", "{app}.field|{app}.form|up = id|8")
	addChild("visit", "edit").RequireExitCode(2, "contradicts the foreign key")
	addChild("field", "edit").RequireSuccess("16")
	s.RequireError("CALL register_child('{app}', 'edit', '{app}', 'field', 'id', 'id')", "{app}.field")
	s.RequireError("CALL register_table('{app}', 'mark', 'up AS seconds', NULL)", "would cascade")
	s.RunCommand("check").RequireSuccess("field are deleted with their parent", "edit are deleted with their parent")

	visit.purgeAndVerify()
	for _, level := range levels {
		level.requirePurged()
	}
	require.Equal(t, 2*30, visit.sumReceiptColumn("child_rows"))

	s.DrainJob("deceased").RequireSuccess("rows_deleted=1")
	for depth, level := range levels {
		level.requireIDs(level.retained[1<<depth:])
	}
	s.RequireResult("SELECT rows_deleted, child_rows FROM receipt WHERE rule = 'deceased' AND rows_deleted > 0", "1|30")
	s.RequireAlarms()
}

func TestRowsThatReferToEachOther(t *testing.T) {
	base := testenv.New(t)
	base.SetDeceased(map[string]int{dead: 100})
	inOrder := func(n int) []int {
		ids := make([]int, n)
		for i := range ids {
			ids[i] = i + 1
		}
		return ids
	}
	shuffled := inOrder(60)
	rand.New(rand.NewPCG(1, 2)).Shuffle(60, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	backwards := inOrder(60)
	slices.Reverse(backwards)

	for name, c := range map[string]struct {
		order []int
		index string
	}{
		"forwards": {order: inOrder(300)}, "indexed": {inOrder(300), ", KEY (at)"}, "backwards": {order: backwards}, "shuffled": {order: shuffled},
	} {
		for job, row := range map[string][]any{"timebased": {daysAgo(900), alive}, "deceased": {daysAgo(1), dead}} {
			t.Run("a chain goes in one run/"+name+"/"+job, func(t *testing.T) {
				s := base.WithTester(t)
				log := createTable(s, name+job, personTableColumns+", up INT REFERENCES {app}."+name+job+" (id)"+c.index)
				previous := map[int]any{}
				for i, id := range c.order[1:] {
					previous[id] = c.order[i]
				}
				for id := range c.order {
					log.addRow(true, row[0], row[1], previous[id+1])
				}
				log.addRow(false, daysAgo(1), alive, nil)
				log.register("--person-column", "person").RequireSuccess()
				s.DrainJob(job, "--batch-size", "100").RequireSuccess(fmt.Sprint("rows_deleted=", len(c.order)))
				log.requirePurged()
				require.Equal(t, len(c.order), log.sumReceiptColumn("rows_deleted"))
				s.RequireAlarms()
			})
		}
	}

	t.Run("between tables, the order follows the keys", func(t *testing.T) {
		s := base.WithTester(t)
		tables := []*table{createTable(s, "t0", personTableColumns+", up INT")}
		for i := range 2 {
			tables = append(tables, createTable(s, fmt.Sprint("t", i+1), fmt.Sprintf("%s, up INT REFERENCES {app}.t%d (id)", personTableColumns, i)))
		}
		for i, log := range tables {
			log.addRow(true, daysAgo(900), alive, 1)
			log.addRow(false, daysAgo(1), dead, 2)
			// Only the last table's third row is unexpired, and it keeps the others.
			log.addRow(false, daysAgo([]int{900, 900, 1}[i]), alive, 3)
			log.register("--person-column", "person").RequireSuccess()
		}
		s.RunCommand("check").RequireSuccess("keeps a row until")
		s.DrainJob("timebased").RequireSuccess("rows_deleted=3")
		for i, log := range tables {
			log.requirePurged()
			require.Equal(t, []string{"1", "1", "0"}[i], log.getStatus("referred_rows"))
		}
		s.RequireResult("SELECT complete, rows_stayed, stayed_because FROM receipt WHERE table_name = 't0' ORDER BY id DESC LIMIT 1", "0|1|1 referred to by rows that stay")
		s.DrainJob("timebased").RequireSuccess("rows_deleted=0")
		s.DrainJob("deceased").RequireSuccess("rows_deleted=3")
		s.RequireAlarms()

		s.Exec("UPDATE {app}.t2 SET at = ?", daysAgo(731))
		s.Exec("CALL run_timebased(20)")
		for _, log := range tables {
			log.requireIDs(nil)
		}
	})

	t.Run("a row is protected again when the table that refers to it is unregistered", func(t *testing.T) {
		s := base.WithTester(t)
		log, other := createTable(s, "kept", "id INT PRIMARY KEY, at DATETIME"), createTable(s, "keeper", "id INT PRIMARY KEY, at DATETIME, up INT REFERENCES {app}.kept (id)")
		other.addRow(false, daysAgo(1), log.addRow(false, daysAgo(900)))
		log.register().RequireSuccess()
		other.register().RequireSuccess()
		s.DrainJob("timebased").RequireSuccess()
		other.call("unregister_table", "moved")
		s.DrainJob("timebased").RequireExitCode(1, "1 row(s) cannot be deleted")
	})

	t.Run("a young row keeps the chain behind it, with its children", func(t *testing.T) {
		s := base.WithTester(t)
		log := createTable(s, "thread", "id INT PRIMARY KEY, at DATETIME, up INT REFERENCES {app}.thread (id)")
		log.addRow(true, daysAgo(900), log.addRow(false, daysAgo(1), log.addRow(false, daysAgo(900), log.addRow(false, daysAgo(900), nil))))
		log.register().RequireSuccess()
		s.Exec(`CREATE TABLE {app}.line (entry INT, KEY (entry)); INSERT INTO {app}.line SELECT 1 FROM seq_1_to_12000; INSERT INTO {app}.line VALUES (2), (3), (4);
			CALL register_child('{app}', 'thread', '{app}', 'line', 'entry', 'id')`)
		s.DrainJob("timebased").RequireSuccess("rows_deleted=1")
		log.requirePurged()
		s.RequireResult("SELECT entry, COUNT(*) FROM {app}.line GROUP BY entry", "1|12000\n2|1\n3|1")
		require.Equal(t, "2", log.getStatus("referred_rows"))
		s.RequireAlarms()
	})

	t.Run("op_info gives the key of a row that cannot go", func(t *testing.T) {
		s := base.WithTester(t)
		log := createTable(s, "claimed", "id INT PRIMARY KEY, at DATETIME")
		log.addRow(true, daysAgo(900))
		log.addRow(false, daysAgo(900))
		log.register().RequireSuccess()
		s.Exec(`CREATE TABLE {app}.named (person CHAR(10) PRIMARY KEY, at DATETIME); INSERT INTO {app}.named VALUES (?, ?);
			CREATE TABLE {app}.claim (entry INT REFERENCES {app}.claimed (id), person CHAR(10) REFERENCES {app}.named (person)); INSERT INTO {app}.claim VALUES (2, ?);
			CALL register_table_with('{app}', 'named', 'at', 'person', '{"enable": true}')`, alive, daysAgo(900), alive)
		s.DrainJob("timebased").RequireExitCode(1, "1 row(s) cannot be deleted")
		log.requirePurged()
		for name, key := range map[string]string{"claimed": "(2)", "named": "(**********)"} {
			s.RunAs("operator", "ops", "info", s.Query("SELECT id FROM stack WHERE table_name = CONCAT('{app}.', ?)", name), "--json").RequireSuccess("the key " + key)
		}
		s.Exec("CALL unregister_table('{app}', 'named', 'done')")
	})
}

func TestAReferencedRowIsNoFailureAfterAnotherErrorInItsChunk(t *testing.T) {
	for name, c := range map[string]struct {
		trigger, expected string
		exit              int
	}{
		"a lock that passes":   {"(@tries := IFNULL(@tries, 0) + 1) <= 2 THEN SIGNAL SQLSTATE 'HY000' SET MYSQL_ERRNO = 1205", "rows_deleted=21", 0},
		"a row that cannot go": {"OLD.id = 23 THEN SIGNAL SQLSTATE '45000'", "1 row(s) cannot be deleted", 1},
	} {
		t.Run(name, func(t *testing.T) {
			s := testenv.New(t)
			log := createTable(s, "thread", "id INT PRIMARY KEY, at DATETIME, up INT REFERENCES {app}.thread (id)")
			log.addRow(false, daysAgo(1), log.addRow(false, daysAgo(900), nil))
			// A chain against the order of the deletes, of which only one row is free at a time.
			for range 19 {
				log.addRow(true, daysAgo(900), len(log.values)+2)
			}
			log.addRow(true, daysAgo(900), nil)
			log.addRow(c.exit == 0, daysAgo(900), nil)
			s.Exec("CREATE TRIGGER {app}.trouble BEFORE DELETE ON {app}.thread FOR EACH ROW IF " + c.trigger + "; END IF")
			log.register().RequireSuccess()
			s.DrainJob("timebased").RequireExitCode(c.exit, c.expected)
			log.requirePurged()
			require.Equal(t, "1", log.getStatus("referred_rows"))
		})
	}
}
