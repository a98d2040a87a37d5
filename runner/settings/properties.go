package settings

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/magiconair/properties"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// entry matches one comment or one key with its continuation lines. Entries are parsed one at a time
// because the library keeps only the last value of a repeated key.
var entry = regexp.MustCompile(`[#!][^\r\n]*|(?:\\\r\n|\\(?s:.)|[^\s\\])(?:\\\r\n|\\(?s:.)|[^\\\r\n])*`)

// escape matches a continuation, or captures any other escape. Lines are joined before they are parsed, as in
// Java, because the library knows continuations only in a value.
var escape = regexp.MustCompile(`\\(?:\r\n|\r|\n)[ \t\f]*|(\\.)`)

// readProperties returns the values of our keys. Other keys are ignored, unless they look like a typo.
func readProperties(path string, keys []string) (map[string]value, error) {
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	values := map[string]value{}
	line, counted := 1, 0
	for _, span := range entry.FindAllIndex(text, -1) {
		line, counted = line+bytes.Count(text[counted:span[0]], []byte("\n")), span[0]
		location := fmt.Sprintf("%s, line %d", path, line)
		parsed, err := loader.LoadBytes(escape.ReplaceAll(text[span[0]:span[1]], []byte("$1")))
		if err != nil {
			return nil, fmt.Errorf("%s: a backslash starts a malformed escape", location)
		}
		for key, raw := range parsed.Map() {
			key = strings.TrimSpace(key)
			v := value{strings.TrimSpace(raw), fmt.Sprintf("%s (%s)", key, location), fromFile}
			earlier, repeated := values[key]
			switch {
			case !slices.Contains(keys, key):
				if similarKey := findSimilarKey(key, keys); similarKey != "" {
					return nil, fmt.Errorf("%s is not a setting: did you mean %s?", v.name, similarKey)
				}
			case repeated && earlier.text != v.text:
				return nil, fmt.Errorf("%s differs from %s: keep one of them", v.name, earlier.name)
			case strings.ContainsRune(v.text, utf8.RuneError):
				return nil, fmt.Errorf(`%s has a letter that is not UTF-8: write it as an escape, such as \u00e6`, v.name)
			default:
				values[key] = v
			}
		}
	}
	return values, nil
}

// readText reads a small text file, with or without a byte-order mark. The letters of ISO-8859-1 come out
// as U+FFFD, which does no harm in a comment.
func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxFileBytes:
		return nil, fmt.Errorf("%s is larger than the limit of 1 MiB", path)
	case bytes.ContainsRune(text, 0):
		return nil, fmt.Errorf("%s is not text in UTF-8 or ISO-8859-1", path)
	}
	return text, nil
}

var nonLetterPattern = regexp.MustCompile(`[^a-z]`)

func findSimilarKey(key string, keys []string) string {
	normalizeKey := func(s string) string { return nonLetterPattern.ReplaceAllString(strings.ToLower(s), "") }
	normalizedKey := normalizeKey(key)
	for _, candidate := range keys {
		similarKey := normalizeKey(candidate)
		if len(normalizedKey) <= len(similarKey)+2 && levenshtein.ComputeDistance(normalizedKey, similarKey) <= 2 {
			return candidate
		}
	}
	return ""
}
