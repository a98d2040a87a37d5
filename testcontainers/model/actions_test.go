package model_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

type action struct {
	name string
	do   func(*simulation)
}

// basicActions are the actions that release 1.0.0 also handles correctly.
var basicActions = []action{
	{"rows arrive", func(y *simulation) { y.insert(y.anyTable()) }},
	{"rows arrive", func(y *simulation) { y.insert(y.anyTable()) }},
	{"a hold", (*simulation).hold},
	{"the register changes", (*simulation).changeRegister},
	{"other periods", (*simulation).changePeriods},
}

var maintenance = []action{
	{"a hold ends", (*simulation).release},
	{"a rule", (*simulation).changeRule},
	{"a new table", (*simulation).addTable},
	{"a column or an index", (*simulation).alter},
	{"a foreign key", (*simulation).addCascade},
	{"a rebuild", (*simulation).rebuild},
	{"a restore", (*simulation).restore},
	{"registering again", (*simulation).registerAgain},
	{"a stop", (*simulation).stop},
	{"a wrong clock", (*simulation).jumpClock},
	{"an operator", (*simulation).operate},
	{"the DBA sees to the alarms", (*simulation).resolveAlarms},
	{"the DBA sees to the alarms", (*simulation).resolveAlarms},
}

func (y *simulation) pick[T any](choices ...T) T { return choices[y.IntN(len(choices))] }

func (y *simulation) anyTable() *table { return y.pick(y.tables...) }

// expand replaces {t}, {person} and {time} in statement with the names of the table and its columns.
func (tb *table) expand(statement string) string {
	return strings.NewReplacer("{t}", tb.name, "{person}", tb.personColumn, "{time}", tb.timeColumn).Replace(statement)
}

// execForTable expands statement for tb, and logs and executes it.
func (y *simulation) execForTable(tb *table, statement string, args ...any) {
	y.T.Helper()
	statement = tb.expand(statement)
	y.log("    %s %v", statement, args)
	y.Exec(statement, args...)
}

func (y *simulation) set(tb *table, setting string, value any) {
	y.execForTable(tb, "CALL set_policy('{app}', '{t}', ?, ?, TRUE)", setting, value)
}

const register, enable = "CALL register_table('{app}', '{t}', '{time}', '{person}')", "CALL enable_table('{app}', '{t}')"

// tableColumns gives each table its own column names, types and collations. All tables are served on one connection,
// so SQL that was generated for one table fails if it is reused for another.
func (y *simulation) tableColumns(index int) columns {
	return []columns{
		{"cprNrBorger", "VARCHAR(20) COLLATE " + y.pick("latin1_swedish_ci", "latin1_danish_ci"), "tidspunkt", "DATETIME"},
		{"citizen", "CHAR(20) COLLATE " + y.pick("utf8mb4_bin", "utf8mb4_unicode_ci"), "logged_at", "DATETIME(6)"},
		{"patient_cpr", y.pick("VARBINARY(60)", "VARCHAR(24) COLLATE utf16_general_ci"), "created", "TIMESTAMP(3) DEFAULT 0"},
	}[index]
}

func (y *simulation) addTable() {
	if len(y.tables) == 3 {
		return
	}
	y.setClock(y.today)
	tb := &table{
		name: fmt.Sprint("Log", len(y.tables)), retention: 730, wait: 60, switchedOn: y.today,
		columns: y.tableColumns(len(y.tables)), rows: map[int]row{}, rules: map[int]int{}, dueOn: map[string]map[int]int{},
	}
	y.execForTable(tb, fmt.Sprintf(`CREATE TABLE {app}.{t} (id INT NOT NULL UNIQUE, code CHAR(32) NOT NULL, {person} %s NOT NULL,
		{time} %s NOT NULL, kind INT, ref INT, KEY ({person}), KEY (ref), PRIMARY KEY %s)`,
		tb.personType, tb.timeType, y.pick("(id)", "(code)", "({person}, id)", "({time}, id)", "(id), KEY ({time})")))
	y.tables = append(y.tables, tb)
	y.insert(tb)
	y.execForTable(tb, register+";"+enable)
	if len(y.tables) == 3 {
		y.set(tb, "alarm_doubtful_percent", 100)
	}
}

func (y *simulation) insert(tb *table) {
	var values []string
	var args []any
	for range 10 + y.IntN(30) {
		r := row{person: y.pick(persons...), kind: y.IntN(4), day: y.today - y.pick(0, 25, 290, 400, 700, 729, 730, 990, 1200)}
		variant, dated := r.person, firstNoon.AddDate(0, 0, r.day).Add(-12*time.Hour)
		if y.IntN(2) == 0 {
			variant = variant[:6] + "-" + variant[6:]
		}
		if !y.isOld && y.IntN(3) == 0 {
			r.lostZero = variant[0] == '0' && y.IntN(3) == 0
			offset := y.pick(0, 2, 4, 6, len(variant))
			variant = variant[:offset] + y.pick(" ", "\t", "\r", ".", "\u00a0", "–") + variant[offset:]
			if r.lostZero {
				variant = strings.Replace(variant, "0", "", 1)
			}
		}
		if y.IntN(20) == 0 {
			r.day, dated = undated, time.Unix(0, 0).UTC()
		}
		y.lastID++
		r.variant = variant
		tb.rows[y.lastID] = r
		values, args = append(values, "(?, MD5(id), ?, ?, ?)"), append(args, y.lastID, variant, dated.Format(time.DateTime), r.kind)
	}
	y.Exec(tb.expand("INSERT INTO {app}.{t} (id, code, {person}, {time}, kind) VALUES ")+strings.Join(values, ","), args...)
}

func (y *simulation) hold() {
	if len(y.holds) == 4 && !y.isOld {
		y.release()
	}
	person, reason := y.pick(persons[0], y.pick(persons...)), fmt.Sprint("case ", y.steps)
	y.Exec("CALL hold_person(?, ?)", person, reason)
	y.holds[reason] = person
}

func (y *simulation) release() {
	if len(y.holds) == 0 {
		return
	}
	reason := y.pick(slices.Sorted(maps.Keys(y.holds))...)
	if person := y.holds[reason]; y.countHolds(person) == 1 {
		y.Exec("CALL release_person(?, 'closed')", person)
	} else {
		y.RequireError("CALL release_person('"+person+"', 'closed')", reason)
		y.Exec("CALL release_hold(?, 'closed')", y.QueryInt("SELECT id FROM holds WHERE reason = ?", reason))
	}
	delete(y.holds, reason)
}

// changeRegister reports deaths and takes them back. The register changes overnight.
func (y *simulation) changeRegister() {
	y.advanceDays(2)
	clear(y.died)
	dates := map[string]string{}
	for range y.IntN(4) {
		person := y.pick(persons[:5]...)
		y.died[person] = y.today - y.pick(10, 59, 60, 400)
		dates[person] = firstNoon.AddDate(0, 0, y.died[person]).Format(time.DateOnly)
	}
	y.SetRegister(func(cpr string) string { return dates[cpr] })
}

func (y *simulation) changePeriods() {
	tb := y.anyTable()
	tb.retention, tb.wait = y.pick(300, 730, 1000, 3650), y.pick(30, 60, 90)
	y.set(tb, "retention_days", tb.retention)
	y.set(tb, "deceased_wait", tb.wait)
}

func (y *simulation) changeRule() {
	tb, kind := y.anyTable(), y.IntN(2)
	if _, exists := tb.rules[kind]; exists && (y.hasCascade || y.IntN(2) == 0) {
		y.execForTable(tb, "CALL drop_rule('{app}', '{t}', ?, TRUE)", kind)
		delete(tb.rules, kind)
	} else if !y.hasCascade {
		tb.rules[kind] = y.pick(30, 500, 1100, retainForever)
		y.execForTable(tb, "CALL set_rule('{app}', '{t}', ?, 'kind', JSON_ARRAY(?), NULLIF(?, ?), TRUE)", kind, kind, tb.rules[kind], retainForever)
	}
}

func (y *simulation) alter() {
	y.execForTable(y.anyTable(), "ALTER TABLE {app}.{t} "+y.pick(fmt.Sprintf("ADD extra%d %s", y.steps, y.pick("INT FIRST", "DATETIME", "TEXT")),
		"ADD KEY IF NOT EXISTS by_time ({time}, kind)", "DROP KEY IF EXISTS by_time", fmt.Sprintf("MODIFY kind %s", y.pick("INT", "BIGINT"))))
}

// addCascade makes every row of the second table go with the oldest of the first.
func (y *simulation) addCascade() {
	if !y.hasCascade {
		y.Exec(`UPDATE {app}.Log1 SET ref = (SELECT id FROM {app}.Log0 WHERE tidspunkt > '2000-01-01' ORDER BY tidspunkt, id LIMIT 1);
			ALTER TABLE {app}.Log1 ADD CONSTRAINT late FOREIGN KEY (ref) REFERENCES {app}.Log0 (id) ON DELETE CASCADE`)
		y.hasCascade = true
	}
}

func (y *simulation) dropCascade() {
	if y.hasCascade {
		y.Exec("ALTER TABLE {app}.Log1 DROP FOREIGN KEY late")
		y.hasCascade = false
	}
}

func (y *simulation) rebuild() {
	y.execForTable(y.anyTable(), y.pick("OPTIMIZE TABLE {app}.{t}", "ALTER TABLE {app}.{t} FORCE", "CALL forget_progress('{app}', '{t}')"))
}

// restore puts the last backup in place of a table, and takes a new one.
func (y *simulation) restore() {
	tb := y.pick(y.tables[:2]...)
	y.dropCascade()
	if tb.backup != nil {
		y.execForTable(tb, y.pick("DROP TABLE {app}.{t}; RENAME TABLE {app}.Backup{t} TO {app}.{t}",
			`TRUNCATE {app}.{t}; INSERT INTO {app}.{t} (id, code, {person}, {time}, kind)
				SELECT id, code, {person}, {time}, kind FROM {app}.Backup{t}`))
		tb.rows = tb.backup
	}
	y.execForTable(tb, "CREATE OR REPLACE TABLE {app}.Backup{t} LIKE {app}.{t}; INSERT INTO {app}.Backup{t} SELECT * FROM {app}.{t}")
	tb.backup = maps.Clone(tb.rows)
}

func (y *simulation) registerAgain() {
	tb := y.anyTable()
	y.RequireError(tb.expand("CALL register_table('{app}', '{t}', '{time}', NULL)"), "no hold would protect")
	if y.hasCascade {
		y.RequireError(y.tables[0].expand(register), "would cascade")
	} else if y.IntN(2) == 0 {
		y.execForTable(tb, register)
	} else {
		y.execForTable(tb, "CALL unregister_table('{app}', '{t}', 'upkeep');"+register+";"+enable)
		tb.disabled, tb.switchedOn = false, y.today
	}
}

func (y *simulation) stop() {
	switch tb, job := y.anyTable(), y.pick(jobs...); y.IntN(3) {
	case 0:
		y.execForTable(tb, "CALL disable_table('{app}', '{t}', 'an audit')")
		tb.disabled, tb.switchedOn = true, y.today
	case 1:
		y.execForTable(tb, "CALL pause_job(?, 'an audit')", job)
		y.paused[job] = y.today
	default:
		tb.off = true
		y.set(tb, "deceased_off", "an audit")
	}
}

// jumpClock runs both jobs under a wrong clock. Only one that is less than 30 days ahead may be believed.
func (y *simulation) jumpClock() {
	jump := y.pick(-400, 17, 100, 2190)
	y.log("    by %d days", jump)
	y.setClock(y.today + jump)
	acceptedDay := y.today
	if jump < 30 {
		acceptedDay += jump
	}
	for _, job := range jobs {
		y.run(job, acceptedDay, y.pick(2, 1000))
	}
	y.setClock(y.today)
}

func (y *simulation) operate() {
	for id := range strings.FieldsSeq(y.Query("SELECT id FROM stack LIMIT 1")) {
		y.Exec("CALL op_delete(?, NULL)", id)
	}
	if slices.ContainsFunc(y.tables, func(tb *table) bool { return !tb.disabled && !tb.off }) {
		y.Exec("CALL check_person(?)", y.pick(persons[:5]...))
	}
}

// resolveAlarms resumes all jobs and tables, and applies the remedy of each alarm.
func (y *simulation) resolveAlarms() {
	y.dropCascade()
	for _, job := range slices.Sorted(maps.Keys(y.paused)) {
		y.Exec("CALL resume_job(?)", job)
	}
	clear(y.paused)
	for _, tb := range y.tables {
		if tb.disabled {
			y.execForTable(tb, enable)
			tb.disabled, tb.switchedOn = false, y.today
		}
		if tb.off {
			y.set(tb, "deceased_off", nil)
			tb.off = false
		}
		alarms := y.Query("SELECT alarm FROM alarms WHERE table_name = ?", y.AppSchema+"."+tb.name)
		if strings.Contains(alarms, "halted") {
			y.execForTable(tb, register)
		}
		if strings.Contains(alarms, "brake") {
			y.execForTable(tb, "CALL release_brake('{app}', '{t}', 'looked at')")
		}
	}
}
