package logging_test

import (
	"errors"
	"flag"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/minlog2/minlog2-cleanup/runner/logging"
)

func init() { _, _ = flag.Set("rapid.seed", "20270102"), flag.Set("rapid.nofailfile", "true") }

func TestEveryFormatMasksCPRNumbersAndNewlines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cpr := rapid.StringMatching(`[0-3][0-9][01][0-9]{3}[- ]?[0-9]([0-9]{2}|[A-Z]{2})[0-9]`).Draw(t, "cpr")
		text := rapid.String().Draw(t, "before") + cpr + rapid.String().Draw(t, "after")
		var out strings.Builder
		log := logging.New(&out, rapid.SampledFrom([]string{"text", "json", "nsp"}).Draw(t, "format"), "run", false)
		log.Warn(text, "cause", errors.New(text), "more", text)
		require.NotContains(t, out.String(), cpr)
		require.Equal(t, 1, strings.Count(out.String(), "\n"))
		require.False(t, log.Failed())
		log.Error("x")
		require.True(t, log.Failed())
	})
}

func TestMaskReplacesOnlyPasswords(t *testing.T) {
	for text, expected := range map[string]string{
		"unexpected argument u:p@ss/w@tcp(h:3306)/db": "unexpected argument u:***@tcp(h:3306)/db",
		"amqps://u:secret@host/":                      "amqps://u:***@host/",
		"paused by dba@host at 12:00:00 UTC":          "paused by dba@host at 12:00:00 UTC",
		"100000 rows on 2027-01-02 at 127.0.0.1:3306": "100000 rows on 2027-01-02 at 127.0.0.1:3306",
	} {
		require.Equal(t, expected, logging.Mask(text))
	}
}

func TestNSPLinesHaveTheFiveFields(t *testing.T) {
	var out strings.Builder
	logging.New(&out, "nsp", "run", false).Info(`a "quoted" word`, "rows", 3)
	require.Regexp(t, `^timestamp="\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3}" threadId="main" priority="INFO" category="run" message="a \\"quoted\\" word rows=3"\n$`, out.String())
}
