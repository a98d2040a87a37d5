// Package manual runs the SQL examples of the manual, and checks the results that they claim.
package manual

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers"
	"github.com/minlog2/minlog2-cleanup/testcontainers/synthetic"
	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

var sqlExample = regexp.MustCompile("(?s)```sql\n(.*?)```")

// sampleOperation is the id by which the manual speaks of a dead letter.
const sampleOperation = "4711"

// RunExamples gives each page an installation of its own, and runs the page's examples from top to bottom.
func RunExamples(t *testing.T, server *testcontainers.Server) {
	total := 0
	for _, path := range testenv.ListManualPages(t) {
		examples := sqlExample.FindAllStringSubmatch(testenv.ReadFile(t, path), -1)
		if len(examples) == 0 {
			continue
		}
		total += len(examples)
		t.Run(filepath.Base(path), func(t *testing.T) {
			s := testenv.Install(t, server)
			s.CreateLogTable(synthetic.Log{Rows: 600, Persons: 20})
			s.InsertRows("0101300000", 7, 1)
			s.Exec("CREATE TABLE {app}.LogDetail (entry_id BIGINT PRIMARY KEY)")
			for _, example := range examples {
				assert.NoError(t, Check(s, prepare(s, example[1])), example[1])
			}
		})
	}
	require.Greater(t, total, 30)
}

// prepare brings about the state that an example speaks of, and returns the example with the environment's names in it.
func prepare(s *testenv.Env, example string) string {
	if s.QueryInt("SELECT COUNT(*) FROM policy WHERE table_name = 'LogEntry' AND enabled") == 0 {
		s.EnableTable("LogEntry")
	}
	if strings.Contains(example, "release_brake(") {
		pullBrake(s)
	}
	if strings.Contains(example, sampleOperation) {
		example = strings.ReplaceAll(example, sampleOperation, makeDeadLetter(s))
	}
	return strings.NewReplacer("minlog2_cleanup", s.Schema, "'minlog'", "'"+s.AppSchema+"'", "minlog.", s.AppSchema+".").Replace(example)
}

// unblockJob resumes job and removes the progress and wait_view that earlier examples may have set.
func unblockJob(s *testenv.Env, job string) {
	s.Exec("CALL resume_job(?); CALL forget_progress('{app}', 'LogEntry')", job)
	s.SetPolicy("wait_view", nil)
}

func pullBrake(s *testenv.Env) {
	unblockJob(s, "deceased")
	s.Exec("INSERT INTO {app}.LogEntry (cprNrBorger, tidspunkt) SELECT CONCAT('150580', 1000 + seq), NOW() FROM seq_1_to_300")
	correctRegister := s.Register
	s.AddDeceasedPrefixes("150580")
	s.DrainJob("deceased", "--full").RequireExitCode(1, "brake")
	s.SetRegister(correctRegister)
}

// makeDeadLetter has a foreign key protect an expired row for one run, and returns the id of the operation that failed.
func makeDeadLetter(s *testenv.Env) string {
	unblockJob(s, "timebased")
	const setting = "SELECT %s FROM policy WHERE table_name = 'LogEntry'"
	attempts := s.QueryInt(fmt.Sprintf(setting, "max_attempts"))
	s.SetPolicy("max_attempts", 1)
	s.InsertRows("0101310001", 1, s.QueryInt(fmt.Sprintf(setting, "retention_days"))+1)
	s.AddRestrictingForeignKey("cprNrBorger = '0101310001'", testenv.IsExpired)
	s.DrainJob("timebased").RequireExitCode(1, "foreign key")
	s.Exec("DROP TABLE {app}.Claim")
	s.SetPolicy("max_attempts", attempts)
	return s.Query("SELECT MAX(id) FROM dead_letters")
}
