package testenv

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// installation is an installed cleanup schema on the shared server, with its state immediately after the installation.
// It is derived from information_schema and the grant tables, and depends on no table or routine of the product.
type installation struct {
	schema, appSchema string
	// objects is the result of objectsQuery, and privileges that of privilegesQuery.
	objects, privileges string
	// tables maps each base table's name to its definition, AUTO_INCREMENT value and rows.
	tables map[string]string
	// seedStatements maps a table's name to the statements that restore its rows and AUTO_INCREMENT value.
	seedStatements map[string]string
}

// installationPool holds the installations that no test is using.
type installationPool struct {
	mu   sync.Mutex
	idle []*installation
}

var pool installationPool

func (p *installationPool) push(i *installation) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, i)
}

// pop removes and returns the most recently pushed installation, or nil if the pool is empty.
func (p *installationPool) pop() *installation {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	last := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return last
}

const (
	baseTablesQuery = `SELECT TABLE_NAME FROM information_schema.TABLES
		WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE'`

	// objectsQuery describes everything in the current schema except the definitions and rows of its base tables.
	objectsQuery = `SELECT DEFAULT_COLLATION_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = DATABASE();
		SELECT name, type, definer, security_type, sql_mode, modified, CRC32(param_list), CRC32(body)
			FROM mysql.proc WHERE db = DATABASE() ORDER BY 1, 2;
		SELECT name FROM mysql.event WHERE db = DATABASE() ORDER BY 1;
		SELECT TABLE_NAME, TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1;
		SELECT TABLE_NAME, DEFINER, SECURITY_TYPE, CRC32(VIEW_DEFINITION)
			FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1;
		SELECT TRIGGER_NAME, CRC32(ACTION_STATEMENT)
			FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = DATABASE() ORDER BY 1`

	// isSchemaAccount matches the users and roles that are named after the current schema.
	isSchemaAccount = `LOCATE(CONCAT(DATABASE(), '_'), User) = 1`

	// privilegesQuery describes those users and roles, and all their privileges.
	privilegesQuery = `SELECT User, Host, JSON_REMOVE(Priv, '$.password_last_changed')
			FROM mysql.global_priv WHERE ` + isSchemaAccount + ` ORDER BY 1, 2;
		SELECT * FROM mysql.db WHERE ` + isSchemaAccount + ` ORDER BY User, Host, Db;
		SELECT * FROM mysql.roles_mapping WHERE ` + isSchemaAccount + ` ORDER BY User, Host, Role;
		SELECT User, Db, Table_name, Table_priv, Column_priv
			FROM mysql.tables_priv WHERE ` + isSchemaAccount + ` ORDER BY 1, 2, 3;
		SELECT User, Db, Routine_name, Proc_priv FROM mysql.procs_priv WHERE ` + isSchemaAccount + ` ORDER BY 1, 2, 3`
)

// captureInstallation records the state of the environment's newly installed schema.
func (s *Env) captureInstallation() *installation {
	i := &installation{
		schema: s.Schema, appSchema: s.AppSchema, tables: map[string]string{}, seedStatements: map[string]string{},
		objects: s.queryAllResults(objectsQuery), privileges: s.queryAllResults(privilegesQuery),
	}
	for table := range strings.FieldsSeq(s.Query(baseTablesQuery)) {
		i.tables[table] = s.dumpTable(table)
		i.seedStatements[table] = s.buildSeedStatements(table)
	}
	return i
}

func (s *Env) dumpTable(table string) string {
	return s.queryAllResults(fmt.Sprintf("SHOW CREATE TABLE `%s`; SELECT * FROM `%[1]s`", table))
}

// buildSeedStatements returns SQL that gives table, after a TRUNCATE, its current rows and AUTO_INCREMENT value.
func (s *Env) buildSeedStatements(table string) (statements string) {
	const where = " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?"
	if s.QueryInt("SELECT COUNT(*) FROM `"+table+"`") > 0 {
		columns := strings.Fields(s.Query(
			"SELECT CONCAT('`', COLUMN_NAME, '`') FROM information_schema.COLUMNS"+where+" AND IS_GENERATED = 'NEVER'", table))
		const toLiteral = `IFNULL(CONCAT('_', CHARSET(CONCAT(%s)), ' X\'', HEX(CONCAT(%[1]s)), '\''), 'NULL')`
		var literals []string
		for _, column := range columns {
			literals = append(literals, fmt.Sprintf(toLiteral, column))
		}
		rows := s.Query(fmt.Sprintf("SELECT CONCAT_WS(', ', %s) FROM `%s`", strings.Join(literals, ", "), table))
		statements = fmt.Sprintf("SET STATEMENT foreign_key_checks = 0 FOR INSERT INTO `%s` (%s) VALUES (%s);",
			table, strings.Join(columns, ", "), strings.ReplaceAll(rows, "\n", "), ("))
	}
	if next := s.QueryInt("SELECT IFNULL(AUTO_INCREMENT, 1) FROM information_schema.TABLES"+where, table); next > 1 {
		statements += fmt.Sprintf("ALTER TABLE `%s` AUTO_INCREMENT = %d;", table, next)
	}
	return statements
}

// resetInstallation restores the state that i recorded. It returns an error if the previous test changed something
// that cannot be restored, such as a routine or a table's definition.
func (s *Env) resetInstallation(i *installation) error {
	if s.queryAllResults(objectsQuery) != i.objects {
		return errors.New("its routines, views, triggers or list of tables changed")
	}
	for table, installed := range i.tables {
		if s.dumpTable(table) == installed {
			continue
		}
		const truncate = "SET STATEMENT foreign_key_checks = 0, lock_wait_timeout = 10 FOR TRUNCATE `%s`;"
		if _, err := s.DB.Exec(fmt.Sprintf(truncate, table) + i.seedStatements[table]); err != nil {
			return fmt.Errorf("resetting table %s: %w", table, err)
		}
		if s.dumpTable(table) != installed {
			return fmt.Errorf("table %s differs from its installed state after the reset", table)
		}
	}
	if s.queryAllResults(privilegesQuery) == i.privileges {
		return nil
	}
	s.recreateAccounts()
	if s.queryAllResults(privilegesQuery) != i.privileges {
		return errors.New("its privileges differ from the installed ones after the reset")
	}
	return nil
}

// recreateAccounts drops the users and roles that are named after the schema, and creates those of an installation.
func (s *Env) recreateAccounts() {
	s.Exec(s.Query(`SELECT IF(is_role = 'Y', CONCAT('DROP ROLE ', QUOTE(User), ';'),
			CONCAT('DROP USER ', QUOTE(User), '@', QUOTE(Host), ';'))
		FROM mysql.user WHERE `+isSchemaAccount) + "DO 0")
	s.LoadFile(RepositoryPath("sql/grants.sql"))
	s.unlockOwner()
	s.createRoleUsers()
}

// closeConnections kills the connections that use schema or one of its accounts, and waits until they have ended.
// A statement can continue on the server after its client was killed.
func closeConnections(root *sql.DB, schema string) error {
	const query = "SELECT MAX(ID) FROM information_schema.PROCESSLIST WHERE DB = ? OR LOCATE(CONCAT(?, '_'), USER) = 1"
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		var id sql.NullInt64
		if err := root.QueryRow(query, schema, schema).Scan(&id); err != nil || !id.Valid {
			return err
		}
		// KILL fails if the connection has ended in the meantime.
		_, _ = root.Exec("KILL ?", id.Int64)
	}
	return fmt.Errorf("connections to %s are still open after a minute", schema)
}
