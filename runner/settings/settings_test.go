package settings_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/runner/logging"
	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

const dsn = "user:hemmelig@tcp(127.0.0.1:1)/cleanup"

func loadSettings(dir, content string, sources settings.Sources) (settings.Settings, error) {
	sources.Config = filepath.Join(dir, "minlog2-cleanup.properties")
	if sources.DSN == "" {
		sources.DSN = dsn
	}
	if err := os.WriteFile(sources.Config, []byte(content), 0o600); err != nil {
		panic(err)
	}
	return settings.Load(sources)
}

func TestFileEncodingDoesNotChangeValues(t *testing.T) {
	dir := t.TempDir()
	entries := [][2]string{
		{"personinformation.url", "http://host:8080/stamdata/v1/"}, {"personinformation.batchsize", "50"},
		{"personinformation.maxTotalConnections", "7"}, {"personinformation.defaultMaxConnectionsPerRoute", "20"},
		{"personinformation.error.tolerance", "2"}, {"personinformation.errorcount.duration", "PT5M"},
		{"deletion.batchsize", "500"}, {"deletion.desired.execution.duration", "pt1m30s"}, {"deletion.save.deceased", "p12m"},
		{"days.to.remain.persisted", "0730"}, {"query.limit", "900"}, {"query.limit", "900"},
		{"dk.nsp.log4j.datasource.jndi", "java:jboss/datasources/minlog2DS"}, {"other.path", "${home}/blåbær"}, {"other.path", "x"},
	}
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "form") }
		end := pick("\n", "\r\n", "\r")
		var file strings.Builder
		for _, e := range rapid.Permutation(entries).Draw(t, "order") {
			file.WriteString(pick("", end, "# Sletning på æøå = 1 \\"+end, "  ! days.to.remain.persisted=1"+end))
			line := []rune(e[0] + pick("=", " = ", ":", " : ", "\t") + e[1])
			cut := rapid.IntRange(1, len(line)-1).Filter(func(i int) bool { return line[i] > ' ' }).Draw(t, "cut")
			continuation := pick("", "\\"+end, "\\"+end+" \t ", "\\"+end+"\\"+end)
			file.WriteString(pick("", "  ", "\t") + string(line[:cut]) + continuation + string(line[cut:]) + pick("", "  ", "\t") + end)
		}
		saved, err := rapid.SampledFrom([]encoding.Encoding{
			unicode.UTF8, unicode.UTF8BOM, charmap.ISO8859_1, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		}).Draw(t, "encoding").NewEncoder().String(strings.TrimSuffix(file.String(), pick("", end)))
		require.NoError(t, err)

		s, err := loadSettings(dir, saved, settings.Sources{})
		require.NoError(t, err)
		require.Equal(t, "http://host:8080/stamdata/v1/person/deceased 50 7 2 5m0s 500 1m30s P12M 730 900", fmt.Sprint(
			s.Service.URL, " ", s.Service.BatchSize, s.Service.Connections, *s.ErrorTolerance, s.ErrorPeriod, s.BatchSize, s.Budget,
			" ", s.DeceasedWait, " ", s.RetentionDays, s.QueryLimit))
	})
}

func TestPeriodsAreNormalizedToMonthsAndDays(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		y, m, w, d := rapid.IntRange(0, 3).Draw(t, "y"), rapid.IntRange(1, 30).Draw(t, "m"), rapid.IntRange(0, 9).Draw(t, "w"), rapid.IntRange(1, 400).Draw(t, "d")
		s, err := loadSettings(dir, fmt.Sprintf("deletion.save.deceased=P%dY%dM%dW%dDT48H", y, m, w, d), settings.Sources{})
		require.NoError(t, err)
		require.Equal(t, fmt.Sprintf("P%dM%dD", 12*y+m, 7*w+d+2), s.DeceasedWait)
	})
}

func TestInvalidValueErrorNamesKey(t *testing.T) {
	for content, expected := range map[string]string{
		"days.to.remain.persisted=0":                            "days.to.remain.persisted",
		"days.to.remain.persisted=-730":                         "whole number",
		"days.to.remain.persisted=730 # two years":              "whole number",
		"days.to.remain.persisted=":                             "days.to.remain.persisted",
		"\n\ndeletion.batchsize=1.000":                          "line 3",
		"query.limit=1\nquery.limit=2":                          "differs from query.limit",
		"deletion.save.deceased=P":                              "deletion.save.deceased",
		"deletion.save.deceased=P0D":                            "above zero",
		"deletion.save.deceased=-P60D":                          "above zero",
		"deletion.save.deceased=PT60M":                          "whole days",
		"deletion.save.deceased=60":                             "P60D",
		"deletion.desired.execution.duration=PT":                "deletion.desired.execution.duration",
		"deletion.desired.execution.duration=20":                "PT20S",
		"deletion.desired.execution.duration=P1M":               "PT20S",
		"days.to.remain.persistet=730":                          "did you mean days.to.remain.persisted",
		"DAYS_TO_REMAIN_PERSISTED=730":                          "did you mean days.to.remain.persisted",
		"personinformation.batchSize=10":                        "did you mean personinformation.batchsize",
		"personinformation.url=host:8080":                       "http or https",
		"personinformation.request.template={{cprs}}":           "{{date}}",
		"personinformation.control.date=2026-01-01":             "before 2000",
		"cleanup.password.file=/no/such/file":                   "cleanup.password.file",
		"cleanup.password.file=/bl\xe5":                         "not UTF-8",
		"x=\\u12":                                               "malformed escape",
		"d\x00a\x00y\x00s\x00":                                  "not text",
		strings.Repeat("# long\n", 200_000) + "query.limit=1\n": "1 MiB",
	} {
		_, err := loadSettings(t.TempDir(), content, settings.Sources{DSN: "user@tcp(127.0.0.1:1)/cleanup"})
		require.ErrorContains(t, err, expected)
		require.ErrorAs(t, err, &settings.Error{})
	}
	_, err := settings.Load(settings.Sources{DSN: dsn, Config: "no-such.properties"})
	require.ErrorContains(t, err, "no-such.properties")
}

func TestInvalidDSNIsNotQuoted(t *testing.T) {
	for _, bad := range []string{"user:hemmelig", "user:hemmelig/x@tcp(h)", "user:hemmelig@h/db", "mysql://user:hemmelig@h:3306/db", "user:hemmelig@tcp(h)/"} {
		_, err := settings.Load(settings.Sources{DSN: bad})
		require.ErrorContains(t, err, "not a DSN")
		require.NotContains(t, err.Error(), "hemmelig")
	}
}

func TestFlagsOverrideFile(t *testing.T) {
	s, err := loadSettings(t.TempDir(), "deletion.desired.execution.duration=PT5S\ndeletion.batchsize=9", settings.Sources{Budget: "250ms"})
	require.NoError(t, err)
	require.Equal(t, 250*time.Millisecond, s.Budget)
	require.Equal(t, 9, s.BatchSize)
}

func TestAnEscapedBackslashEndsALine(t *testing.T) {
	s, err := loadSettings(t.TempDir(), "other.path=C:\\\\\nquery.limit=7", settings.Sources{})
	require.NoError(t, err)
	require.Equal(t, 7, s.QueryLimit)
}

func TestPasswordFollowsSourcePrecedence(t *testing.T) {
	dir := t.TempDir()
	secret := filepath.Join(dir, "password")
	require.NoError(t, os.WriteFile(secret, []byte("from the file\n"), 0o600))
	sources := []string{"file", "environment", "flag"}
	for dsnRank, dsnSource := range sources {
		for fileRank, fileSource := range sources {
			for _, own := range []string{"", "from the DSN"} {
				t.Run(fmt.Sprintf("DSN in %s with %q, password file in %s", dsnSource, own, fileSource), func(t *testing.T) {
					isSet, content := settings.Sources{Config: filepath.Join(dir, "properties")}, ""
					give := func(source, key, variable string, field *string, text string) {
						if source == "file" {
							content += key + "=" + text + "\n"
							return
						}
						if *field = text; source == "environment" {
							t.Setenv(variable, text)
						}
					}
					give(dsnSource, "cleanup.dsn", "MINLOG2_DSN", &isSet.DSN, "user:"+own+"@tcp(127.0.0.1:1)/cleanup")
					give(fileSource, "cleanup.password.file", "MINLOG2_PASSWORD_FILE", &isSet.PasswordFile, secret)
					require.NoError(t, os.WriteFile(isSet.Config, []byte(content), 0o600))
					expected := "from the file"
					if own != "" && dsnRank > fileRank {
						expected = own
					}
					s, err := settings.Load(isSet)
					require.NoError(t, err)
					require.Equal(t, expected, s.Database.Passwd)
				})
			}
		}
	}
	_, err := loadSettings(dir, "cleanup.password.file=/no/such/file", settings.Sources{})
	require.NoError(t, err, "a file that is beaten need not be readable")
}

func TestSettingsRecordOrigin(t *testing.T) {
	s, err := loadSettings(t.TempDir(), "days.to.remain.persisted=730\ndeletion.save.deceased=P60D", settings.Sources{RetentionDays: "730"})
	require.NoError(t, err)
	require.False(t, s.RetentionDaysFromFile)
	require.True(t, s.DeceasedWaitFromFile)
	require.Nil(t, s.ErrorTolerance)
	require.Zero(t, s.ErrorPeriod)
}

func TestLimitsInErrorsAreNotMasked(t *testing.T) {
	_, err := settings.Load(settings.Sources{DSN: dsn, BatchSize: "0", QueryLimit: "x", ErrorTolerance: "-1", ServiceConnections: "0"})
	require.Contains(t, logging.Mask(err.Error()), "from 1 to 1,000,000,000")
	require.NotContains(t, logging.Mask(err.Error()), "*")
}
