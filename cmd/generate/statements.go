package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxLineLength = 120

var (
	opens   = regexp.MustCompile(`\bCALL\s+_begin|\bSTART\s+TRANSACTION\b`)
	commits = regexp.MustCompile(`\bCALL\s+_commit_(?:work|config_change)\b|\bCOMMIT\b`)
	// A server without Galera rejects the first kind when the routine is created, and MariaDB 11.8 deprecates the second.
	unportable = regexp.MustCompile(`(?i)\bwsrep_\w+|@@(?:\w+\.)?sql_notes\b`)
	// A statement starts after a semicolon or after a keyword that opens a block.
	lockingSubquery = regexp.MustCompile(`(?:;|\b(?:BEGIN|THEN|ELSE|DO|LOOP|REPEAT)\b)\s*(?:(?:SET|DECLARE|CALL)\s[^;]*?|` +
		`(?:IF|ELSEIF|WHILE|UNTIL)\s(?:[^;TD]|\B[TD]|T[^H]|D[^O])*?)\(\s*SELECT\b`)
	writeStatement      = regexp.MustCompile(`^\s*(?:[^;]*\b(?:BEGIN|THEN|ELSE|DO|LOOP|REPEAT)\s+)?(?:UPDATE|DELETE)\s`)
	subqueryWithoutFrom = regexp.MustCompile(`\(\s*SELECT\b[^;]*\bINTO\s+[\w@.]+(?:,\s*[\w@.]+)*;`)
)

// checkStatements returns the constructs in o that MariaDB runs incorrectly or unsafely.
func checkStatements(o *object) []string {
	problems := slices.Concat(checkTransaction(o), checkVariables(o))
	// InnoDB locks the rows that a subquery reads in any statement but SELECT.
	if lockingSubquery.MatchString(strings.ReplaceAll(string(o.code), "SET STATEMENT", "")) {
		problems = append(problems,
			"has a subquery in IF, SET, DECLARE, CALL or a loop's condition, which would lock rows: use SELECT ... INTO")
	}
	if subqueryWithoutFrom.MatchString(string(o.code)) {
		problems = append(problems,
			"has a subquery in a SELECT without FROM, which a kill can make return no rows: add FROM _one_row")
	}
	if hasUncheckedWrite(string(o.code)) {
		problems = append(problems,
			"ignores ROW_COUNT() after an UPDATE or DELETE, which a kill can turn into a no-op: repeat it once if that is 0")
	}
	if hasAdjacentLiterals(o.Source) {
		problems = append(problems,
			"has adjacent string literals, which a function such as REPLACE modifies in place: use CONCAT")
	}
	return problems
}

// hasUncheckedWrite reports an UPDATE or DELETE in code whose next statement does not read ROW_COUNT().
func hasUncheckedWrite(code string) bool {
	statements := strings.Split(code, ";")
	for index, next := range statements[1:] {
		if writeStatement.MatchString(statements[index]) && !strings.Contains(next, "ROW_COUNT()") {
			return true
		}
	}
	return false
}

// hasAdjacentLiterals reports two string literals with only white space or comments between them.
// Two that touch are one literal with an escaped quote, if their quotes are the same.
func hasAdjacentLiterals(source string) bool {
	source = stripComments(source)
	literals := commentOrStringPattern.FindAllStringIndex(source, -1)
	for i := 1; i < len(literals); i++ {
		end, start := literals[i-1][1], literals[i][0]
		if strings.TrimSpace(source[end:start]) == "" && (end < start || source[end-1] != source[start]) {
			return true
		}
	}
	return false
}

// checkLineLengths returns an error for the first line of a file that exceeds maxLineLength.
func checkLineLengths(file, source string) error {
	for index, line := range strings.Split(source, "\n") {
		if length := utf8.RuneCountInString(line); length > maxLineLength {
			return fmt.Errorf("%s has %d characters in line %d, and the limit is %d", file, length, index+1, maxLineLength)
		}
	}
	return nil
}

func checkTransaction(o *object) []string {
	if o.layer == "base" || strings.HasPrefix(o.Name, "_begin") {
		return nil
	}
	switch opened, committed := opens.MatchString(string(o.code)), commits.MatchString(string(o.code)); {
	case opened && !committed:
		return []string{"opens a transaction and does not commit it"}
	case committed && !opened:
		return []string{"commits a transaction that it did not open"}
	}
	return nil
}

func checkVariables(o *object) (problems []string) {
	for _, name := range deduplicate(unportable.FindAllString(string(o.code), -1)) {
		problems = append(problems, fmt.Sprintf("names %s in static SQL, which not every server takes", name))
	}
	return problems
}
