package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/minlog2/minlog2-cleanup/runner/settings"
)

// maxInputBytes is far longer than a CPR number, and bounds the read if the wrong file is piped in.
const maxInputBytes = 4096

// readPerson reads one CPR number from standard input. The procedure validates it.
func readPerson(ctx context.Context) (string, error) {
	var input io.Reader = os.Stdin
	done := make(chan struct{})
	var cpr string
	var err error
	// A read cannot be cancelled, so Ctrl-C abandons this goroutine.
	go func() {
		defer close(done)
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprint(os.Stderr, "CPR number: ")
			line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
			input = strings.NewReader(line)
		}
		cpr, err = parsePerson(input)
	}()
	select {
	case <-done:
		return cpr, err
	case <-ctx.Done():
		return "", errors.New("interrupted before a CPR number was given")
	}
}

// parsePerson returns the only line that is not blank, without its spaces.
func parsePerson(input io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder())), maxInputBytes+1))
	if err != nil {
		return "", fmt.Errorf("standard input cannot be read: %w", err)
	}
	trimmed := strings.TrimSpace(string(text))
	switch {
	case len(text) > maxInputBytes || strings.ContainsAny(trimmed, "\r\n"):
		return "", settings.Errorf("standard input holds more than one CPR number's line: run the command once for each person")
	case trimmed == "":
		return "", settings.Errorf("standard input is empty: type or pipe one CPR number")
	}
	return strings.Join(strings.Fields(trimmed), ""), nil
}
