package setup

import (
	"crypto/rand"
	"crypto/sha1"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// accountKind is one of the two accounts that setup makes.
type accountKind struct{ suffix, role, properties, password string }

var (
	cronKind  = accountKind{"_cron", "_runner", "minlog2-cleanup.properties", "cron.password"}
	adminKind = accountKind{"_dba", "_admin", "admin.properties", "admin.password"}
)

// Account is a database account with its files.
type Account struct {
	User, Role               string
	Properties, PasswordFile string
	// New is true if the server did not have the account.
	New bool
	// HasNewFile is true if the properties file did not exist.
	HasNewFile bool
	// Unusable is the error from loading an existing properties file, which setup does not modify.
	Unusable error
	// isManaged is false for an account that the DBA has put in the file, which setup leaves alone.
	isManaged bool
	password  string
}

// chooseAccount reuses an account only if it has the account's password. Otherwise it selects the next unused name.
func chooseAccount(p plan, k accountKind, existing []serverAccount) (Account, error) {
	a := Account{Role: p.Schema + k.role, Properties: filepath.Join(p.Dir, k.properties), PasswordFile: filepath.Join(p.Dir, k.password)}
	exists := func() bool {
		return slices.ContainsFunc(existing, func(s serverAccount) bool { return s.User == a.User })
	}

	if _, err := os.Stat(a.Properties); err == nil {
		var stored settings.Settings
		if stored, a.Unusable = settings.Load(settings.Sources{Config: a.Properties}); a.Unusable == nil {
			if !strings.EqualFold(stored.Database.DBName, p.Schema) {
				return a, settings.Errorf("%s belongs to the schema %s, and not to %s: name that one in the DSN, or use another --dir",
					a.Properties, stored.Database.DBName, p.Schema)
			}
			a.User, a.password = stored.Database.User, stored.Database.Passwd
			a.PasswordFile = ""
			ourName := regexp.MustCompile(`^` + p.Schema + k.suffix + `\d*$`).MatchString(a.User)
			forAnyHost := slices.ContainsFunc(existing, func(s serverAccount) bool { return s.User == a.User && s.Host == "%" })
			a.isManaged = ourName && (forAnyHost || !exists() && a.password != "")
			a.New = a.isManaged && !exists()
			return a, nil
		}
	}

	var err error
	if a.password, err = settings.ReadSecret(a.PasswordFile); errors.Is(err, fs.ErrNotExist) {
		a.password = newPassword()
	} else if err != nil {
		return a, settings.Errorf("--dir: %w", err)
	}
	a.User = p.Schema + k.suffix
	for n := 2; exists() && !slices.Contains(existing, serverAccount{a.User, "%", a.hashPassword()}); n++ {
		a.User = fmt.Sprint(p.Schema, k.suffix, n)
	}
	a.isManaged, a.New, a.HasNewFile = true, !exists(), a.Unusable == nil
	return a, nil
}

// newPassword has 130 random bits. Its start satisfies the usual rules about kinds of character.
func newPassword() string { return "aZ9-bY8_" + rand.Text() }

// hashPassword returns the form in which mysql_native_password stores the password.
func (a Account) hashPassword() string {
	first := sha1.Sum([]byte(a.password))
	return fmt.Sprintf("*%X", sha1.Sum(first[:]))
}

// renderStatements returns the SQL that creates the account. It contains only a password hash unless usePlaintext is true.
func (a Account) renderStatements(usePlaintext bool) string {
	return renderScript("account.sql", map[string]any{"User": a.User, "Role": a.Role, "Plain": usePlaintext, "Password": a.password, "Hash": a.hashPassword()})
}
