package partitions_test

import (
	"testing"

	"github.com/minlog2/minlog2-cleanup/testcontainers/site"
)

func TestMain(m *testing.M) { site.Main(m) }
