package main

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// ranks orders the directories of sql/. A file may use its own directory and those of a lower rank.
var ranks = map[string]int{
	"api":       13,
	"views":     12,
	"commands":  11,
	"scheduler": 10,
	"jobs":      9,
	"config":    8,
	"executor":  7,
	"guards":    6,
	"ranges":    5, "stack": 5, "history": 5,
	"reader":   4,
	"compiler": 3,
	"catalog":  2,
	"base":     1,
}

// hooks are the procedures of sql/ that the templates call.
var hooks = []string{"_pin_session", "_restore_session", "_restore_session_after_error", "_after_install"}

// generatedProcedures are those that the templates define. They count as part of base/.
var generatedProcedures = []string{"_missing_objects", "check_schema"}

// checkLayers returns each violation of the rules that docs/architecture.md gives for sql/.
func (p *project) checkLayers() []error {
	var problems []error
	for _, o := range p.listObjects() {
		for _, problem := range slices.Concat(p.checkUses(o), checkStatements(o), checkName(o)) {
			problems = append(problems, fmt.Errorf("%s %s", o.path, problem))
		}
	}
	return slices.Concat(problems, p.checkUsed(), p.checkWriters(), p.checkJobNames())
}

func (p *project) checkUses(o *object) (problems []string) {
	check := func(verb, name string, used *object) {
		switch {
		case used == nil:
			problems = append(problems, fmt.Sprintf("%s %s, which does not exist", verb, name))
		case getJobName(used) != "" && getJobName(o) != "" && getJobName(used) != getJobName(o):
			problems = append(problems, fmt.Sprintf("%s %s, which belongs to the job %s", verb, name, getJobName(used)))
		case used.layer != o.layer && ranks[used.layer] >= ranks[o.layer]:
			problems = append(problems, fmt.Sprintf("%s %s, but %s/ is not below %s/", verb, name, used.layer, o.layer))
		}
	}
	for _, name := range o.code.listCalls() {
		if !slices.Contains(generatedProcedures, name) {
			check("calls", name, p.findObject(procedure, name))
		}
	}
	for _, name := range o.code.listReads() {
		if !p.tables[name] {
			check("reads", name, p.findObject(view, name))
		}
	}
	for _, name := range o.code.listWrites() {
		if !p.tables[name] {
			problems = append(problems, fmt.Sprintf("writes %s, which is not a table", name))
		}
	}
	return problems
}

// getJobName returns the job whose directory contains o, or an empty string.
func getJobName(o *object) string {
	if directories := strings.Split(o.path, "/"); o.layer == "jobs" && len(directories) > 3 {
		return directories[2]
	}
	return ""
}

// checkJobNames keeps the scheduler and the executor independent of the jobs.
func (p *project) checkJobNames() (problems []error) {
	var jobs []string
	for _, o := range p.listObjects() {
		if job := getJobName(o); job != "" {
			jobs = append(jobs, job)
		}
	}
	for _, o := range p.listObjects() {
		for _, job := range deduplicate(jobs) {
			if (o.layer == "scheduler" || o.layer == "executor") && strings.Contains(o.Source, job) {
				problems = append(problems, fmt.Errorf("%s names the job %s: add an event to _dispatch_event instead", o.path, job))
			}
		}
	}
	return problems
}

func checkName(o *object) []string {
	if strings.HasPrefix(o.Name, "_") != (o.role == "") {
		return []string{"is misnamed: a name starts with _ unless the file is in a role's directory"}
	}
	return nil
}

// checkUsed also looks inside strings, since dynamic SQL uses objects too, but not in a procedure's COMMENT.
func (p *project) checkUsed() (problems []error) {
	used := slices.Clone(hooks)
	for _, o := range p.listObjects() {
		text := commentClause.ReplaceAllString(stripComments(o.Source), "")
		names := findCaptures(privateName, text)
		used = append(used, slices.DeleteFunc(names, func(name string) bool { return name == o.Name })...)
	}
	for _, o := range p.listObjects() {
		if strings.HasPrefix(o.Name, "_") && !slices.Contains(used, o.Name) {
			problems = append(problems, fmt.Errorf("%s is never used", o.path))
		}
	}
	for _, name := range hooks {
		if p.findObject(procedure, name) == nil {
			problems = append(problems, fmt.Errorf("the generated SQL calls %s, which does not exist", name))
		}
	}
	return problems
}

var commentClause = regexp.MustCompile(`\bCOMMENT\s+(?:'[^']*')+`)

func (p *project) checkWriters() (problems []error) {
	writers := map[string][]*object{}
	for _, o := range p.Procedures {
		for _, table := range o.code.listWrites() {
			writers[table] = append(writers[table], o)
		}
	}
	for _, table := range slices.Sorted(maps.Keys(writers)) {
		var layers, paths []string
		for _, o := range writers[table] {
			layers, paths = append(layers, o.layer), append(paths, o.path)
		}
		if len(deduplicate(layers)) > 1 {
			problems = append(problems, fmt.Errorf("the table %s is written from more than one directory: %s",
				table, strings.Join(deduplicate(paths), ", ")))
		}
	}
	return problems
}
