package main

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestTableNameRoundTrip(t *testing.T) {
	name := rapid.StringMatching("[aæ.`' ]{1,5}")
	rapid.Check(t, func(t *rapid.T) {
		expected, actual := tableName{name.Draw(t, "schema"), name.Draw(t, "table")}, tableName{}
		require.NoError(t, actual.UnmarshalText([]byte(expected.FormatArgument())))
		require.Equal(t, expected, actual)
	})
}

func TestParsePersonAcceptsCommonFormats(t *testing.T) {
	utf16Input, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("0101300000\r\n")
	require.NoError(t, err)
	for _, input := range []string{"0101300000", "0101300000\n", "\ufeff0101300000\r\n\r\n", "\n\t 010130 0000 \n", "01 01 30\u00a00000", utf16Input} {
		cpr, err := parsePerson(strings.NewReader(input))
		require.NoError(t, err, "%q", input)
		require.Equal(t, "0101300000", cpr)
	}
	for _, input := range []string{"", " \r\n", "0101300000\n0101310001\n", "0101300000\r0101310001", strings.Repeat("0", 1<<20)} {
		_, err := parsePerson(strings.NewReader(input))
		require.ErrorContains(t, err, "standard input")
	}
}

func TestReportDateRange(t *testing.T) {
	now := time.Date(2028, 3, 31, 23, 0, 0, 0, time.UTC)
	for command, expected := range map[reportCmd]string{
		{}:                                     "2028-02-01 2028-02-29",
		{Month: "2027-12"}:                     "2027-12-01 2027-12-31",
		{From: "2028-03-05"}:                   "2028-03-05 2028-03-31",
		{From: "2027-01-31", To: "2027-02-01"}: "2027-01-31 2027-02-01",
		{Month: "2027-13"}:                     "",
		{Month: "March"}:                       "",
		{To: "2027-02-01"}:                     "",
		{From: "2027-02-29"}:                   "",
	} {
		from, to, err := command.getDateRange(now)
		if expected == "" {
			require.Error(t, err, command)
		} else {
			require.NoError(t, err)
			require.Equal(t, expected, from.Format(time.DateOnly)+" "+to.Format(time.DateOnly))
		}
	}
}
