package schemas_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/minlog2/minlog2-cleanup/testcontainers/testenv"
)

// runManualSection runs the commands under a heading of the manual, with the environment's schema in place of the application's.
func runManualSection(t *testing.T, s *testenv.Env, heading string) {
	recipe := regexp.MustCompile("(?s)\n### " + heading + "\n.*?```sh\n(.*?)```").FindStringSubmatch(testenv.ReadFile(t, testenv.RepositoryPath("docs/tables.md")))
	require.NotNil(t, recipe, heading)
	for line := range strings.Lines(strings.ReplaceAll(recipe[1], " "+strings.ToLower(heading)+".", " {app}.")) {
		s.RunAs("admin", strings.Fields(line)[1:]...).RequireSuccess()
	}
}

// The tables have the keys of their originals, and the columns that matter here. The test adds id where there is none.
func TestTheRecipesOfTheManual(t *testing.T) {
	base := testenv.New(t)
	for heading, fill := range map[string]func(*testenv.Env) []*table{
		"Zabbix": func(s *testenv.Env) []*table {
			log := createTable(s, "history_uint", "id INT, itemid BIGINT UNSIGNED, clock INT, ns INT, value BIGINT UNSIGNED, PRIMARY KEY (itemid, clock, ns)")
			for item := range 3 {
				for _, days := range []int{1, 89, 90, 400} {
					log.addRow(days >= 90, item, daysAgo(days).Unix(), 0, 7)
				}
			}
			return []*table{log}
		},
		"MediaWiki": func(s *testenv.Env) []*table {
			log := createTable(s, "logging", "id INT, log_id INT UNSIGNED PRIMARY KEY, log_type VARBINARY(32), log_timestamp BINARY(14), KEY (log_timestamp)")
			search := createTable(s, "log_search", "id INT, ls_field VARBINARY(32), ls_value VARBINARY(255), ls_log_id INT UNSIGNED, PRIMARY KEY (ls_field, ls_value, ls_log_id), KEY (ls_log_id)")
			for i, days := range []int{1, 1824, 1825, 3000, 3000} {
				kind := []string{"move", "move", "move", "patrol", "block"}[i]
				isDeleted := days >= 1825 && kind != "block"
				log.addRow(isDeleted, 100+i, kind, digits.write(daysAgo(days)))
				search.addRow(isDeleted, "rev_id", "1", 100+i)
			}
			return []*table{log, search}
		},
		"Matomo": func(s *testenv.Env) []*table {
			visit := createTable(s, "matomo_log_visit", "id INT, idvisit BIGINT UNSIGNED PRIMARY KEY, idsite INT, visit_last_action_time DATETIME, KEY (idsite, visit_last_action_time)")
			action := createTable(s, "matomo_log_link_visit_action", "id BIGINT UNSIGNED PRIMARY KEY, idvisit BIGINT UNSIGNED, KEY (idvisit)")
			goal := createTable(s, "matomo_log_conversion", "id INT, idvisit BIGINT UNSIGNED, idgoal INT, buster INT UNSIGNED, PRIMARY KEY (idvisit, idgoal, buster)")
			for i, days := range []int{1, 400, 179, 180} {
				visit.addRow(days >= 180, 100+i, 1, daysAgo(days))
				action.addRow(days >= 180, 100+i)
				goal.addRow(days >= 180, 100+i, 1, 0)
			}
			return []*table{visit, action, goal}
		},
		"Keycloak": func(s *testenv.Env) []*table {
			log := createTable(s, "EVENT_ENTITY", "ID VARCHAR(36) PRIMARY KEY, REALM_ID VARCHAR(255), TYPE VARCHAR(255), EVENT_TIME BIGINT, KEY (REALM_ID, EVENT_TIME)")
			log.addRow(false, "master", "LOGIN", daysAgo(364).UnixMilli())
			log.addRow(true, "master", "LOGIN", daysAgo(365).UnixMilli())
			log.addRow(false, "master", "REFRESH_TOKEN", daysAgo(29).UnixMilli())
			log.addRow(true, "master", "CODE_TO_TOKEN", daysAgo(30).UnixMilli())
			return []*table{log}
		},
		"Django": func(s *testenv.Env) []*table {
			log := createTable(s, "django_session", "id INT, session_key VARCHAR(40) PRIMARY KEY, session_data LONGTEXT, expire_date DATETIME(6), KEY (expire_date)")
			for _, days := range []int{-14, -1, 0, 30} {
				log.addRow(days >= 0, fmt.Sprint("key", days), "data", daysAgo(days))
			}
			return []*table{log}
		},
	} {
		t.Run(heading, func(t *testing.T) {
			s := base.WithTester(t)
			tables := fill(s)
			for _, each := range tables {
				each.insert()
			}
			runManualSection(t, s, heading)
			tables[0].purgeAndVerify()
			for _, each := range tables {
				each.requirePurged()
			}
		})
	}
}
