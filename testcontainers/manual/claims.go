package manual

import (
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var (
	resultClaim = regexp.MustCompile(`(?m)^[ \t]*-- Result:(.*)$`)
	errorClaim  = regexp.MustCompile(`(?m)^[ \t]*-- Error: (.+)$`)
)

// marker takes the place of a claim, to show where among the results it stood.
const marker = "SELECT 'a claim'"

// result is a result set as mariadb --xml prints it.
type result struct {
	Statement string `xml:"statement,attr"`
	Rows      []row  `xml:"row"`
}

type row struct {
	Fields []field `xml:"field"`
}

type field struct {
	Name  string `xml:"name,attr"`
	Null  bool   `xml:"nil,attr"`
	Value string `xml:",chardata"`
}

func (f field) String() string {
	if f.Null {
		return f.Name + " = NULL"
	}
	return f.Name + " = " + f.Value
}

// Check feeds an example to the plain client, and checks the claims in its comments. docs/development.md has their form.
func Check(s *testenv.Env, example string) error {
	var stdout, stderr strings.Builder
	client := s.Server.Client("--xml", "--binary-as-hex", "--default-character-set=utf8mb4", s.Schema)
	client.Stdin = strings.NewReader(resultClaim.ReplaceAllString(example, marker+";"))
	client.Stdout, client.Stderr = &stdout, &stderr
	err := client.Run()

	if claim := errorClaim.FindStringSubmatch(example); claim != nil {
		// The client may echo the statement, whose text proves nothing.
		_, message, _ := strings.Cut(stderr.String(), "ERROR ")
		if err == nil || !regexp.MustCompile(pattern(claim[1])).MatchString(message) {
			return fmt.Errorf("the example claims the error %q, but got %q", claim[1], message)
		}
	} else if err != nil {
		return fmt.Errorf("%w: %s", err, stderr.String())
	}

	var output struct {
		Results []result `xml:"resultset"`
	}
	if err := xml.Unmarshal([]byte("<output>"+stdout.String()+"</output>"), &output); err != nil {
		return fmt.Errorf("reading the client's output: %w", err)
	}
	return checkResults(output.Results, resultClaim.FindAllStringSubmatch(example, -1))
}

func checkResults(results []result, claims [][]string) error {
	var latest *result
	for _, r := range results {
		if strings.TrimSpace(r.Statement) != marker {
			latest = &r
			continue
		}
		claim := strings.TrimSpace(claims[0][1])
		claims = claims[1:]
		if latest == nil {
			return fmt.Errorf("no statement above the claim %q returns a result", claim)
		}
		if !latest.matchesClaim(claim) {
			return fmt.Errorf("the example claims %q, but the result is %v", claim, latest.Rows)
		}
	}
	if len(claims) > 0 {
		return errors.New("the example did not get as far as its claim" + claims[0][1])
	}
	return nil
}

func (r result) matchesClaim(claim string) bool {
	if claim == "no rows" {
		return len(r.Rows) == 0
	}
	return slices.ContainsFunc(r.Rows, func(candidate row) bool {
		for cell := range strings.SplitSeq(claim, ";") {
			wanted := regexp.MustCompile("^" + pattern(cell) + "$")
			if !slices.ContainsFunc(candidate.Fields, func(f field) bool { return wanted.MatchString(f.String()) }) {
				return false
			}
		}
		return true
	})
}

// pattern reads three dots as any text.
func pattern(text string) string {
	return strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(text)), `\.\.\.`, "(?s:.*)")
}
