package main

import (
	"regexp"
	"slices"
	"strings"
)

// code is SQL without its comments and with its strings emptied: what the server takes as static SQL.
// Go has no parser for MariaDB's procedures, so patterns read it. They expect keywords in capitals, as sql/ has them.
type code string

const commentOrString = `(?s:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/)|(?m:(?:--(?:[ \t]|$)|#).*)`

var (
	commentOrStringPattern = regexp.MustCompile(commentOrString)

	call        = regexp.MustCompile(`\bCALL\s+(\w+)`)
	privateName = regexp.MustCompile(`(?:^|[^\w.@])(_[a-z]\w*)`)
	// FROM also occurs in functions and in PREPARE, where no table follows it.
	otherFrom = regexp.MustCompile(`\b(?:(?:EXTRACT|TRIM|SUBSTRING)\s*\([^()]*?|PREPARE\s+\w+\s+)FROM\b`)
	source    = regexp.MustCompile(`\b(?:FROM|JOIN|STRAIGHT_JOIN)\s+` +
		`([a-z_][\w.]*(?:(?:\s+AS)?(?:\s+[a-z]\w*)?\s*,\s*[a-z_][\w.]*)*)`)
	commonName = regexp.MustCompile(`(\w+)\s*(?:\([\w\s,]*\)\s*)?\bAS\s*\(`)

	insert = regexp.MustCompile(`\b(?:(?:INSERT|REPLACE)(?:\s+IGNORE)?(?:\s+INTO)?|TRUNCATE(?:\s+TABLE)?|` +
		`DELETE(?:\s+IGNORE)?\s+FROM)\s+([a-z_]\w*)`)
	joinedDelete = regexp.MustCompile(`\bDELETE(?:\s+IGNORE)?\s+([a-z_][\w\s,.*]*?)\s+FROM\b([^;]*)`)
	otherUpdate  = regexp.MustCompile(`\b(?:FOR|KEY)\s+UPDATE\b`)
	update       = regexp.MustCompile(`\bUPDATE(?:\s+IGNORE)?(\s+([a-z_]\w*)[^;]*?)\bSET\b([^;]*)`)
	assigned     = regexp.MustCompile(`(?:^|,)\s*(\w+)\.\w+\s*=`)
	word         = regexp.MustCompile(`\w+`)

	tableChange = regexp.MustCompile(`\b(CREATE|DROP|RENAME)(?: OR REPLACE)? TABLE(?: IF(?: NOT)? EXISTS)?\s+` +
		`(\w+(?:(?:\s*,\s*|\s+TO\s+)\w+)*)`)
)

func isString(text string) bool { return text[0] == '\'' || text[0] == '"' }

func stripComments(sql string) string {
	return commentOrStringPattern.ReplaceAllStringFunc(sql, func(text string) string {
		if isString(text) {
			return text
		}
		return " "
	})
}

func extractCode(sql string) code {
	return code(strings.ReplaceAll(commentOrStringPattern.ReplaceAllString(stripComments(sql), "''"), "`", ""))
}

// findCaptures returns the first group of each match.
func findCaptures(pattern *regexp.Regexp, text string) []string {
	var found []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func deduplicate(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func (c code) listCalls() []string { return deduplicate(findCaptures(call, string(c))) }

// listReads returns the tables and views of our own schema that follow FROM or JOIN.
func (c code) listReads() []string {
	common := findCaptures(commonName, string(c))
	var names []string
	for _, list := range findCaptures(source, otherFrom.ReplaceAllString(string(c), "(")) {
		for item := range strings.SplitSeq(list, ",") {
			name := strings.Fields(item)[0]
			if !strings.Contains(name, ".") && !strings.HasPrefix(name, "seq_") && !slices.Contains(common, name) {
				names = append(names, name)
			}
		}
	}
	return deduplicate(names)
}

// listWrites returns the tables whose rows the code changes.
func (c code) listWrites() []string {
	names := findCaptures(insert, string(c))
	for _, match := range joinedDelete.FindAllStringSubmatch(string(c), -1) {
		for _, alias := range word.FindAllString(match[1], -1) {
			names = append(names, resolveAlias(alias, match[2]))
		}
	}
	for _, match := range update.FindAllStringSubmatch(otherUpdate.ReplaceAllString(string(c), ""), -1) {
		aliases := findCaptures(assigned, match[3])
		if len(aliases) == 0 {
			names = append(names, match[2])
		}
		for _, alias := range aliases {
			names = append(names, resolveAlias(alias, match[1]))
		}
	}
	return deduplicate(names)
}

func resolveAlias(alias, from string) string {
	aliasDefinition := regexp.MustCompile(`\b([a-z_]\w*)\s+(?:AS\s+)?` + alias + `(?:[\s,]|$)`)
	if match := aliasDefinition.FindStringSubmatch(from); match != nil {
		return match[1]
	}
	return alias
}

// applyTableChanges follows a migration's CREATE, DROP and RENAME in the set of tables.
func (c code) applyTableChanges(tables map[string]bool) {
	for _, match := range tableChange.FindAllStringSubmatch(string(c), -1) {
		for item := range strings.SplitSeq(match[2], ",") {
			names := strings.Fields(item)
			delete(tables, names[0])
			if match[1] != "DROP" {
				tables[names[len(names)-1]] = true
			}
		}
	}
}
