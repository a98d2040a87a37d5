package main

import (
	"flag"
	"testing"
)

func TestMain(m *testing.M) {
	// Property tests are seeded, unless the command line says otherwise.
	for name, value := range map[string]string{"rapid.seed": "20270102", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}
