package install_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }
