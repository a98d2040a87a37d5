package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func init() { _, _ = flag.Set("rapid.seed", "20270102"), flag.Set("rapid.nofailfile", "true") }

// repository is a small project that passes every check. Its release 1.0.0 had the procedures _old and run.
type repository struct{ fstest.MapFS }

const firstTables = "CREATE TABLE IF NOT EXISTS job (id INT);#\nCREATE TABLE dropped (id INT);#\nCREATE TABLE renamed (id INT);#\n"

func newRepository() repository {
	r := repository{fstest.MapFS{}}
	r.writeFile("migrations/000001_tables.up.sql", firstTables)
	r.writeFile("migrations/000003_tables.up.sql", "DROP TABLE IF EXISTS dropped;#\nRENAME TABLE renamed TO counter;#\n")
	r.writeFile(releasesPath, `[{"release": "1.0.0", "version": 2, "procedures": ["_old", "run"], "views": ["_stale"],
		"sha256": {"000001_tables.up.sql": "`+computeChecksum([]byte(firstTables))+`", "000002_routines.up.sql": "superseded"}}]`)
	for _, hook := range hooks {
		r.addProcedure("base/"+hook, "DO 0;")
	}
	r.addProcedure("api/runner/run", "CALL _step();")
	r.addProcedure("scheduler/_step", "CALL _begin(); CALL _count(); COMMIT;")
	r.addProcedure("history/_count", "UPDATE counter SET id = 1; DO ROW_COUNT();")
	r.addProcedure("base/_begin", "START TRANSACTION;")
	return r
}

func (r repository) writeFile(path, content string) {
	r.MapFS[path] = &fstest.MapFile{Data: []byte(content)}
}

func (r repository) addProcedure(path, body string) {
	r.writeFile("sql/"+path+".sql", "CREATE OR REPLACE PROCEDURE "+filepath.Base(path)+"()\nBEGIN\n  "+body+"\nEND;\n")
}

func (r repository) addView(path, query string) {
	r.writeFile("sql/"+path+".sql", "-- A view.\nCREATE OR REPLACE SQL SECURITY INVOKER VIEW "+filepath.Base(path)+" AS "+query+";\n")
}

func (r repository) render(t *testing.T) (*project, map[string][]byte) {
	t.Helper()
	p, err := readProject(r)
	require.NoError(t, err)
	files, err := p.renderFiles()
	require.NoError(t, err)
	return p, files
}

func (r repository) generate(t *testing.T) repository {
	t.Helper()
	_, files := r.render(t)
	for path, content := range files {
		r.writeFile(path, string(content))
	}
	return r
}

func (r repository) verify(t *testing.T) error {
	t.Helper()
	p, files := r.render(t)
	return p.verifyFiles(files)
}

func (r repository) readFile(path string) string { return string(r.MapFS[path].Data) }

const routinesUp = "migrations/000004_routines.up.sql"

func TestTheRepositoryItselfPassesVerify(t *testing.T) {
	p, err := readProject(os.DirFS("../.."))
	require.NoError(t, err)
	files, err := p.renderFiles()
	require.NoError(t, err)
	assert.NoError(t, p.verifyFiles(files))
}

func TestVerifyNamesEachViolation(t *testing.T) {
	for _, c := range []struct{ path, body, expected string }{
		{"history/_count", "CALL _step();", "sql/history/_count.sql calls _step, but scheduler/ is not below history/"},
		{"stack/_push", "CALL _count();", "calls _count, but history/ is not below stack/"},
		{"history/_count", "CALL _undefined();", "calls _undefined, which does not exist"},
		{"history/_count", "SELECT 1 FROM job j, status s;", "reads status, but views/ is not below history/"},
		{"history/_count", "SELECT 1 FROM job JOIN _undefined;", "reads _undefined, which does not exist"},
		{"history/_count", "SELECT 1 FROM dropped;", "reads dropped, which does not exist"},
		{"history/_count", "INSERT INTO renamed VALUES (1);", "writes renamed, which is not a table"},
		{"history/_unused", "CALL _unused();", "sql/history/_unused.sql is never used"},
		{"history/unused", "DO 0;", "sql/history/unused.sql is misnamed"},
		{"scheduler/_step", "CALL _count(); DELETE t FROM job j JOIN counter t;", "the table counter is written from more than one directory"},
		{"scheduler/_step", "CALL _begin_chunk();", "opens a transaction and does not commit it"},
		{"scheduler/_step", "CALL _commit_work();", "commits a transaction that it did not open"},
		{"base/_begin", "DO @@global.wsrep_on;", "names wsrep_on in static SQL"},
		{"base/_begin", "SET wsrep_sync_wait = 1;", "names wsrep_sync_wait in static SQL"},
		{"base/_begin", "IF NOT EXISTS (SELECT 1 FROM counter) THEN DO 1; END IF;", "has a subquery in IF"},
		{"base/_begin", "SET v = 1 + (SELECT id FROM counter);", "has a subquery in IF"},
		{"base/_begin", "SELECT EXISTS (SELECT 1 FROM counter) INTO v;", "add FROM _one_row"},
		{"history/_count", "UPDATE counter SET id = 1;", "ignores ROW_COUNT()"},
		{"history/_count", "IF v THEN DELETE FROM counter; END IF; DO ROW_COUNT();", "ignores ROW_COUNT()"},
		{"base/_begin", "DO REPLACE('{} a' ' {} b', '{}', v);", "has adjacent string literals"},
		{"base/_begin", "DO 'a' -- comment\n 'b';", "has adjacent string literals"},
		{"base/_begin", `DO 'a'"b";`, "has adjacent string literals"},
		{"scheduler/_step", "DO 'purge';", "names the job purge"},
		{"jobs/archive/_archive", "CALL _purge();", "calls _purge, which belongs to the job purge"},
		{"base/_begin", "DO @@sql_notes;", "names @@sql_notes in static SQL"},
	} {
		t.Run(c.expected, func(t *testing.T) {
			r := newRepository()
			r.addView("views/runner/status", "SELECT id FROM job")
			r.addProcedure("jobs/purge/_purge", "DO 0;")
			r.addProcedure(c.path, c.body)
			assert.ErrorContains(t, r.generate(t).verify(t), c.expected)
		})
	}
}

func TestVerifyAllowsWhatTheLayersAllow(t *testing.T) {
	r := newRepository()
	r.addView("views/runner/status", "WITH recent AS (SELECT id FROM job)\nSELECT EXTRACT(DAY FROM id) FROM recent, information_schema.TABLES")
	r.addProcedure("api/admin/show", "SELECT * FROM status; CALL run();\nCALL _missing_objects(); CALL _begin_more(); CALL _commit_work();")
	r.addProcedure("base/_commit_work", "COMMIT;")
	r.addProcedure("history/receipts/_begin_more", "CALL _begin(); CALL _count(); DELETE FROM counter; DO ROW_COUNT();\nPREPARE s FROM v_sql; EXECUTE IMMEDIATE 'CALL _dynamic(@@wsrep_on)';")
	r.addProcedure("base/_dynamic", "SELECT id FROM counter FOR UPDATE; SET v = 'it''s'; -- CALL _step(), it's a comment\n")
	assert.NoError(t, r.generate(t).verify(t))
}

func TestWritesFindsTheTableThatChanges(t *testing.T) {
	for sql, expected := range map[string][]string{
		"INSERT IGNORE INTO a SELECT * FROM b ON DUPLICATE KEY UPDATE c = 1; SET v = 1;": {"a"},
		"REPLACE a VALUES (REPLACE(x, 'y', 'z'), INSERT(x, 1, 1, 'y'));":                 {"a"},
		"UPDATE a x JOIN b AS y ON x.id = y.id SET y.n = x.n WHERE x.m = 1;":             {"b"},
		"UPDATE a JOIN b USING (id) SET n = 1;":                                          {"a"},
		"DELETE x, b FROM a x JOIN b JOIN c;":                                            {"a", "b"},
		"DELETE FROM a WHERE id IN (SELECT id FROM b);":                                  {"a"},
		"SELECT 'DELETE FROM a' FROM b FOR UPDATE SKIP LOCKED; SET v = 1;":               nil,
	} {
		assert.Equal(t, expected, extractCode(sql).listWrites(), sql)
	}
}

func TestStringsAndCommentsAreNeverReadAsCode(t *testing.T) {
	pieces := []string{"CALL _x()", "'", `"`, `\`, "--", "-- ", "#", "/* ", " ", "COMMIT"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		quoted := "'" + strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(text) + "'"
		sql := "CALL a(" + quoted + "); -- " + text + "\nCALL b(); /* " + text + " */ CALL c();"
		assert.Equal(t, []string{"a", "b", "c"}, extractCode(sql).listCalls())
	})
}

func TestAFileThatCannotBeGeneratedIsNamed(t *testing.T) {
	for path, content := range map[string]string{
		"sql/misc/_x.sql":      "CREATE OR REPLACE PROCEDURE _x() DO 0;",
		"sql/api/guest/x.sql":  "CREATE OR REPLACE PROCEDURE x()\nBEGIN\nEND;",
		"sql/api/admin/x.sql":  "CREATE OR REPLACE PROCEDURE x() DO 0;",
		"sql/base/_x.sql":      "CREATE OR REPLACE PROCEDURE _xy() DO 0;",
		"sql/base/_y.sql":      "CREATE OR REPLACE PROCEDURE _y() DO ';#';",
		"sql/stack/_count.sql": "CREATE OR REPLACE PROCEDURE _count() DO 0;",
		"sql/base/_long.sql":   "CREATE OR REPLACE PROCEDURE _long() DO " + strings.Repeat("0", maxLineLength) + ";",
		"sql/base/_z.row.sql":  "id INT",
	} {
		r := newRepository()
		r.writeFile(path, content)
		_, err := readProject(r)
		assert.ErrorContains(t, err, path)
	}
}

func TestViewsAreCreatedAfterThoseTheyUse(t *testing.T) {
	r := newRepository()
	r.addView("views/_a", "SELECT 1 FROM _c")
	r.addView("base/_b", "SELECT 1 FROM job")
	r.addView("stack/_c", "SELECT 1 FROM job JOIN _b")
	p, _ := r.render(t)
	assert.Equal(t, []string{"_b", "_c", "_a"}, listNames(p.Views))

	r.addView("base/_b", "SELECT 1 FROM _a")
	_, err := readProject(r)
	assert.ErrorContains(t, err, "dependency cycle: _a, _b, _c")
}

func TestNamedRowTypesAreExpanded(t *testing.T) {
	r := newRepository()
	r.writeFile("sql/stack/_step.row.sql", "-- One step's state.\nROW(\n  id INT, -- which\n  state ENUM('a', 'b')\n)\n")
	r.addProcedure("history/_count", "DECLARE a ROW TYPE OF _step; DECLARE b ROW TYPE OF job; DO 'ROW TYPE OF _step';")
	assert.Contains(t, r.generate(t).readFile(routinesUp),
		"DECLARE a ROW( id INT, state ENUM('a', 'b') ); DECLARE b ROW TYPE OF job; DO 'ROW TYPE OF _step';")
}

func TestOnlyPublicProceduresAreWrapped(t *testing.T) {
	up := newRepository().generate(t).readFile(routinesUp)
	assert.Contains(t, up, "  CALL _pin_session(4, v_restore_sql);\nBEGIN\n  CALL _step();\nEND;\n  CALL _restore_session(v_restore_sql);\nEND;#")
	assert.Equal(t, 1, strings.Count(up, "CALL _pin_session("))
}

func TestAnUpgradeDropsOnlyObsoleteObjects(t *testing.T) {
	r := newRepository().generate(t)
	assert.Contains(t, r.readFile(routinesUp), "\nDROP VIEW IF EXISTS _stale;#\nDROP PROCEDURE IF EXISTS _old;#\n\n")
	assert.NotContains(t, r.readFile("migrations/000002_routines.up.sql"), "PROCEDURE")
	assert.Contains(t, r.readFile("migrations/000002_routines.down.sql"), "DROP PROCEDURE IF EXISTS run;#")
}

func TestGrantsFollowTheDirectory(t *testing.T) {
	r := newRepository()
	r.addView("views/auditor/holds", "SELECT id FROM job")
	r.addProcedure("api/operator/stack/op_stat", "DO 0;")
	grants := r.generate(t).readFile(grantsPath)
	assert.Contains(t, grants, `["SELECT ON", "holds", ["auditor","admin"]]`)
	assert.Contains(t, grants, `["EXECUTE ON PROCEDURE", "op_stat", ["operator","admin"]]`)
	assert.Contains(t, grants, `["EXECUTE ON PROCEDURE", "run", ["runner","operator","admin"]]`)
	assert.NotContains(t, grants, "_step")
}

func TestVerifyFailsOnAStaleCopyOrAChangedTableMigration(t *testing.T) {
	r := newRepository().generate(t)
	require.NoError(t, r.verify(t))
	r.addProcedure("base/_begin", "DO 1;")
	require.ErrorContains(t, r.verify(t), routinesUp+" differs from sql/")
	r.writeFile("migrations/000001_tables.up.sql", firstTables+"\n")
	assert.ErrorContains(t, r.generate(t).verify(t), "000001_tables.up.sql was released in 1.0.0 and must not change")
}

func TestAChangeAfterAReleaseNeedsTheNextVersion(t *testing.T) {
	r := newRepository().generate(t)
	p, _ := r.render(t)
	record, err := p.recordRelease("1.1.0")
	require.NoError(t, err)
	r.writeFile(releasesPath, string(record))
	require.NoError(t, r.verify(t))

	delete(r.MapFS, "sql/history/_count.sql")
	r.addProcedure("scheduler/_step", "CALL _begin(); COMMIT;")
	require.ErrorContains(t, r.generate(t).verify(t), "was released in 1.1.0, and sql/ has changed since")

	r.writeFile("migrations/000005_routines.up.sql", "")
	require.NoError(t, r.generate(t).verify(t))
	assert.NotContains(t, r.readFile(routinesUp), "PROCEDURE")
	assert.Contains(t, r.readFile("migrations/000005_routines.up.sql"), "DROP PROCEDURE IF EXISTS _count;#\nDROP PROCEDURE IF EXISTS _old;#")
}

func TestASupersededMigrationIsRevertedOnlyByARemoval(t *testing.T) {
	r := newRepository().generate(t)
	assert.Contains(t, r.readFile("migrations/000002_routines.down.sql"), "IF @minlog2_remove IS NOT TRUE THEN")
	assert.NotContains(t, r.readFile("migrations/000004_routines.down.sql"), "@minlog2_remove")
}

func TestInstalledSourceIsNotRewritten(t *testing.T) {
	const body = "DELETE FROM counter; SELECT 1 INTO v;"
	r := newRepository()
	r.addProcedure("history/_count", body)
	assert.Contains(t, r.generate(t).readFile(routinesUp), "BEGIN\n  "+body+"\nEND;#")
}
