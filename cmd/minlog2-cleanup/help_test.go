package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

// renderHelp returns what --help prints after args.
func renderHelp(args ...string) string {
	var out strings.Builder
	parser := newParser(&cli{})
	parser.Stdout, parser.Exit = &out, func(int) {}
	_, _ = parser.Parse(append(args, "--help"))
	return out.String()
}

var shellWord = regexp.MustCompile(`'([^']*)'|([^\s']+)`)

func TestEveryCommandHasValidExample(t *testing.T) {
	require.NoError(t, kong.Visit(newParser(&cli{}).Model, func(visited kong.Visitable, next kong.Next) error {
		if command, ok := visited.(*kong.Node); ok && command.Type == kong.CommandNode {
			examples := regexp.MustCompile(`(?m)^    minlog2-cleanup ([^>\n]*)`).FindAllStringSubmatch(renderHelp(strings.Fields(command.Path())...), -1)
			require.NotEmpty(t, examples, command.Path())
			for _, example := range examples {
				var args []string
				for _, word := range shellWord.FindAllStringSubmatch(example[1], -1) {
					args = append(args, word[1]+word[2])
				}
				parsed, err := newParser(&cli{}).Parse(args)
				require.NoError(t, err, example[1])
				require.True(t, strings.HasPrefix(parsed.Command(), command.Path()), example[1])
			}
		}
		return next(nil)
	}))
}

func TestHelpListsOnlyUsedSettings(t *testing.T) {
	for command, uses := range map[string][]string{
		"":           {},
		"completion": {},
		"status":     {"--dsn"},
		"hold add":   {"--dsn"},
		"register":   {"--dsn", "--retention-days"},
		"run":        {"--dsn", "--retention-days", "--budget", "--replicas", "--request-template"},
	} {
		listed := regexp.MustCompile(`(?m)^ +(--(?:dsn|retention-days|budget|replicas|request-template))=`).FindAllStringSubmatch(renderHelp(strings.Fields(command)...), -1)
		var names []string
		for _, flag := range listed {
			names = append(names, flag[1])
		}
		require.ElementsMatch(t, uses, names, command)
	}
}

func TestRunHasSameHelpWithoutOtherCommands(t *testing.T) {
	var out strings.Builder
	parser := newParser(&cli{}, ignoreOtherCommands("Run"))
	require.Len(t, parser.Model.Children, 1)
	parser.Stdout, parser.Exit = &out, func(int) {}
	_, _ = parser.Parse([]string{"run", "--help"})
	require.Equal(t, renderHelp("run"), out.String())
}

func TestAnySettingIsAcceptedBeforeOrAfterAnyCommand(t *testing.T) {
	var c cli
	_, err := newParser(&c).Parse([]string{"--budget=1s", "status", "--service-url=http://service"})
	require.NoError(t, err)
	require.Equal(t, "1s http://service", c.Budget+" "+c.ServiceURL)
}
