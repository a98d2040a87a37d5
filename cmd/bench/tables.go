package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
)

// templateTable is generated once per case, and cloned for each contender and round.
const templateTable = "template"

// generateTables creates the named tables in the schema minlog, in parallel, each with the rows of log.
func (e *environment) generateTables(log synthetic.Log, tables ...string) error {
	log.Now = e.referenceTime
	var group errgroup.Group
	for _, table := range tables {
		tableLog := log
		tableLog.Table = "minlog." + table
		group.Go(func() error { return e.generateTable(tableLog) })
	}
	return group.Wait()
}

// generateTable creates log.Table on a connection that does not write the binlog.
func (e *environment) generateTable(log synthetic.Log) error {
	db, err := e.server.Open("")
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	if _, err := db.Exec("SET sql_log_bin = 0"); err != nil {
		return err
	}
	return log.Create(db)
}

// generateAndRegister generates the named tables, of which one must be ours, and resets the schema.
func (e *environment) generateAndRegister(log synthetic.Log, tables ...string) error {
	if err := e.generateTables(log, tables...); err != nil {
		return err
	}
	return e.resetSchema(logTimeColumn)
}

// cloneTable replaces each of destinations with a page-for-page copy of source, by importing its tablespace. That is
// several times as fast as generating the rows, and preserves the fill factor and fragmentation of each index.
// MariaDB cannot import a partitioned table, and foreign keys are not copied.
func (e *environment) cloneTable(source string, destinations ...string) error {
	for _, destination := range destinations {
		err := e.execSQL(fmt.Sprintf(`CREATE OR REPLACE TABLE minlog.%[1]s LIKE minlog.%[2]s;
			ALTER TABLE minlog.%[1]s DISCARD TABLESPACE`, destination, source))
		if err != nil {
			return err
		}
	}
	if err := e.exportTablespace(source, destinations); err != nil {
		return err
	}
	var group errgroup.Group
	for _, destination := range destinations {
		group.Go(e.newSQLStep(fmt.Sprintf("ALTER TABLE minlog.%[1]s IMPORT TABLESPACE; ANALYZE TABLE minlog.%[1]s",
			destination)))
	}
	return group.Wait()
}

// exportTablespace copies the data and metadata files of the table source to those of each table in destinations.
func (e *environment) exportTablespace(source string, destinations []string) (err error) {
	ctx := context.Background()
	connection, err := e.server.Root.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	var dataDirectory string
	if err := connection.QueryRowContext(ctx, "SELECT @@datadir").Scan(&dataDirectory); err != nil {
		return err
	}
	_, err = connection.ExecContext(ctx, waitForPurgeSQL+"; FLUSH TABLES minlog."+source+" FOR EXPORT")
	if err != nil {
		return err
	}
	defer func() {
		_, unlockErr := connection.ExecContext(ctx, "UNLOCK TABLES")
		err = errors.Join(err, unlockErr)
	}()
	schemaDirectory := filepath.Join(dataDirectory, "minlog")
	for _, destination := range destinations {
		for _, extension := range []string{".ibd", ".cfg"} {
			sourcePath := filepath.Join(schemaDirectory, source+extension)
			if err := copyFile(sourcePath, filepath.Join(schemaDirectory, destination+extension)); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(sourcePath, destinationPath string) error {
	source, err := os.Open(sourcePath)
	if err != nil {
		return err
	}
	defer source.Close()
	destination, err := os.Create(destinationPath)
	if err != nil {
		return err
	}
	_, err = io.Copy(destination, source)
	return errors.Join(err, destination.Close())
}
