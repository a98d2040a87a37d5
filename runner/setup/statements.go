package setup

import (
	"embed"
	"encoding/json"
	"regexp"
	"strings"
	"sync"
	"text/template"
)

//go:embed statements/*.sql
var statementFiles embed.FS

// getTemplates parses the templates on first use, so that other commands start faster.
var getTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"name":    quoteName,
		"account": quoteAccount,
		"text":    quoteText,
		"json": func(value any) (string, error) {
			text, err := json.Marshal(value)
			return string(text), err
		},
	}).ParseFS(statementFiles, "statements/*.sql"))
})

// renderScript panics on an error, which only a bug in our own templates can cause.
func renderScript(name string, data any) string {
	var text strings.Builder
	if err := getTemplates().ExecuteTemplate(&text, name, data); err != nil {
		panic(err)
	}
	return text.String()
}

// addDefiner names owner as the definer of each routine and view in script. The mariadb client needs that, since it
// cannot change its account within a script.
func addDefiner(script, owner string) string {
	definition := regexp.MustCompile(
		`(?m)^(CREATE (?:OR REPLACE )?(?:ALGORITHM ?= ?\w+ )?)((?:SQL SECURITY \w+ )?(?:VIEW|PROCEDURE|FUNCTION|TRIGGER)\b)`)
	return definition.ReplaceAllString(script, "${1}DEFINER = "+quoteAccount(owner)+" ${2}")
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func quoteAccount(user string) string { return quoteName(user) + "@`%`" }

// quoteText relies on the sql_mode that our scripts and connections set, in which a backslash escapes.
func quoteText(text string) string {
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `''`).Replace(text) + "'"
}
