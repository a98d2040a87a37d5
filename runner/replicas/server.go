package replicas

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/minlog2/minlog2-cleanup/runner/database"
)

// identity distinguishes servers independently of their host names. The nodes of a cluster can share a server_id.
type identity struct {
	ServerID string `db:"server_id"`
	Location string `db:"location"`
	// ReplicaPosition holds the last transactions that it applied as a replica, each as domain-server_id-number.
	ReplicaPosition string `db:"replica_position"`
}

// source is one of the servers that a replica reads from.
type source struct {
	name, serverID string
	// lag is nil while it is stopped.
	lag *float64
}

type server struct {
	address string
	db      *database.DB
	*identity
	sources []source
}

func (s *server) readIdentity(ctx context.Context) error {
	if s.identity != nil {
		return nil
	}
	var rows []identity
	err := s.db.Query(ctx, &rows,
		"SELECT @@global.server_id AS server_id, CONCAT_WS(' ', @@hostname, @@port, HEX(@@datadir)) AS location, "+
			"@@gtid_slave_pos AS replica_position")
	if err == nil {
		s.identity = &rows[0]
	}
	return err
}

func (s *server) isSameServer(other *server) bool {
	return s.ServerID == other.ServerID && s.Location == other.Location
}

func (s *server) readSources(ctx context.Context) error {
	var status database.Table
	if err := s.db.Query(ctx, &status, "SHOW ALL REPLICAS STATUS"); database.Is(err, database.PrivilegeRequired) {
		return errors.New("this account lacks REPLICA MONITOR there")
	} else if err != nil {
		return err
	}
	s.sources = nil
	for _, row := range status.Records() {
		src := source{name: fmt.Sprintf("%v:%v", row["Master_Host"], row["Master_Port"]), serverID: fmt.Sprint(row["Master_Server_Id"])}
		if name := row["Connection_name"]; name != "" {
			src.name = fmt.Sprintf("'%v' (%s)", name, src.name)
		}
		if lag, err := strconv.ParseFloat(fmt.Sprint(row["Seconds_Behind_Master"]), 64); err == nil {
			src.lag = &lag
		}
		s.sources = append(s.sources, src)
	}
	return nil
}

// buildReading returns the lag with which our deletes reach a listed server.
func (m *Monitor) buildReading(replica *server) Reading {
	reading := Reading{Address: replica.address}
	switch {
	case replica.isSameServer(&m.primary):
		reading.ExemptReason = "it is the primary itself"
	case len(replica.sources) == 0 && strings.Contains(m.primary.ReplicaPosition, "-"+replica.ServerID+"-"):
		reading.ExemptReason = "it is a former primary that replicates nothing yet"
	case len(replica.sources) == 0:
		reading.Err = errors.New("it is not a replica")
	default:
		for _, src := range m.findUpstreamSources(replica) {
			if src.lag == nil {
				return Reading{Address: replica.address, Err: fmt.Errorf("its replication is stopped, for the source %s", src.name)}
			}
			reading.Lag = max(reading.Lag, *src.lag)
		}
	}
	return reading
}

// findUpstreamSources returns the sources that are the primary, or else those that are listed, or else all.
func (m *Monitor) findUpstreamSources(replica *server) []source {
	for _, upstream := range [][]*server{{&m.primary}, m.replicas} {
		matching := slices.DeleteFunc(slices.Clone(replica.sources), func(src source) bool {
			return !slices.ContainsFunc(upstream, func(s *server) bool { return s.identity != nil && s.ServerID == src.serverID })
		})
		if len(matching) > 0 {
			return matching
		}
	}
	return replica.sources
}
