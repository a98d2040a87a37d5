package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-sql-driver/mysql"
	"github.com/magiconair/properties"
)

// writeFiles writes those of the account's files that are missing.
func (a Account) writeFiles(p plan) error {
	// The properties file was there, and names a password of its own.
	if a.PasswordFile == "" {
		return nil
	}
	if err := os.MkdirAll(p.Dir, 0o755); err != nil {
		return err
	}
	if err := createFile(a.PasswordFile, []byte(a.password+"\n")); err != nil {
		return err
	}

	file := properties.NewProperties()
	file.DisableExpansion = true
	for _, entry := range [][2]string{
		{"cleanup.dsn", a.DSN(p.Administrator, p.Schema)}, {"cleanup.password.file", a.PasswordFile}, {"cleanup.database.ca.file", p.DatabaseCA},
		{"personinformation.url", p.ServiceURL}, {"personinformation.ca.file", p.ServiceCA},
	} {
		if entry[1] != "" {
			file.MustSet(entry[0], entry[1])
		}
	}
	text := bytes.NewBufferString("# Settings for minlog2-cleanup, with the role " + a.Role + ". Edit them freely: setup never writes this file again.\n")
	if _, err := file.Write(text, properties.UTF8); err != nil {
		return err
	}
	if p.ServiceURL == "" {
		text.WriteString("\n# The deceased job needs this.\n#personinformation.url = https://nsp.example.org/stamdata-personinformation/v1\n")
	}
	return createFile(a.Properties, text.Bytes())
}

// DSN returns the administrator's DSN with this account's user, schemaName and no password.
func (a Account) DSN(administrator *mysql.Config, schemaName string) string {
	config := administrator.Clone()
	config.User, config.Passwd, config.DBName = a.User, "", schemaName
	return config.FormatDSN()
}

// createFile atomically creates a file that only its owner can read. It does not modify an existing file.
func createFile(path string, content []byte) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	tempFile, err := os.CreateTemp(filepath.Dir(path), ".setup-")
	if err != nil {
		return err
	}
	defer os.Remove(tempFile.Name())
	_, err = tempFile.Write(content)
	if err = errors.Join(err, tempFile.Sync(), tempFile.Close()); err != nil {
		return err
	}
	return os.Rename(tempFile.Name(), path)
}
