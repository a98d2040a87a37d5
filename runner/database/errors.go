package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/go-sql-driver/mysql"
)

// signaledError is an error that our procedures signal. Its message is written for the user and omits the number.
type signaledError struct{ *mysql.MySQLError }

func (e signaledError) Error() string { return e.Message }
func (e signaledError) Unwrap() error { return e.MySQLError }

// annotateError adds the likely cause or the remedy to a driver error. It returns nil for nil.
func annotateError(err error) error {
	serverErr, isServerErr := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil:
		return nil
	case isServerErr && ErrorNumber(serverErr.Number) >= minSignaledNumber:
		return signaledError{serverErr}
	case Is(err, SchemaAccessDenied, TableAccessDenied, ProcedureAccessDenied):
		return fmt.Errorf("%w: run grants.sql after migrating, and give this account a fitting role as its default role", err)
	case Is(err, UnknownSchema):
		return fmt.Errorf("%w: create it with CREATE DATABASE, then run migrate up", err)
	case IsConnectionLimit(err):
		return fmt.Errorf("the database has no connection to spare: %w", err)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the database does not respond: %w", err)
	case IsOutage(err):
		return fmt.Errorf("the database is unreachable: %w", err)
	}
	return err
}

// Is reports whether err is a server error with one of numbers.
func Is(err error, numbers ...ErrorNumber) bool {
	serverErr, isServerErr := errors.AsType[*mysql.MySQLError](err)
	return isServerErr && slices.Contains(numbers, ErrorNumber(serverErr.Number))
}

// mayLeaveSessionState reports whether err was not signaled by our procedures. A KILL or a timeout can stop a procedure
// without running its handlers, and leave the connection with a transaction, a table lock or the configuration lock.
func mayLeaveSessionState(err error) bool {
	return err != nil && !errors.As(err, new(signaledError)) && !Is(err, Deadlock)
}

// IsRefusal reports whether a procedure refused its arguments or the requested change.
func IsRefusal(err error) bool { return Is(err, RequestRefused) }

// IsReadOnly reports whether the server is read-only.
func IsReadOnly(err error) bool {
	return Is(err, ServerReadOnly, OptionPreventsStatement, ReadOnlyMode)
}

// IsFlowControl reports whether a procedure wrote nothing because Galera's flow control is active.
func IsFlowControl(err error) bool { return Is(err, FlowControlActive) }

// IsOtherNode reports whether another Galera node is running the job.
func IsOtherNode(err error) bool { return Is(err, OtherNodeActive) }

// IsConnectionLimit reports whether the server or the account has reached its connection limit.
func IsConnectionLimit(err error) bool {
	return Is(err, TooManyConnections, TooManyUserConnections, UserLimitReached)
}

// IsPermissionDenied reports whether the account lacks a privilege that the statement requires.
func IsPermissionDenied(err error) bool {
	return Is(err, SchemaAccessDenied, TableAccessDenied, PrivilegeRequired, ProcedureAccessDenied)
}

// IsContention reports whether err is transient, so that the call can be retried on the same server.
func IsContention(err error) bool { return Is(err, Deadlock, StatementTimeout, FlowControlActive) }

// IsOutage reports whether the connection was lost, killed or refused, or the cluster node is not ready.
func IsOutage(err error) bool {
	return errors.As(err, new(*net.OpError)) || errors.Is(err, driver.ErrBadConn) ||
		errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, io.ErrUnexpectedEOF) ||
		Is(err, NodeNotReady, ServerShutdown, QueryInterrupted, ConnectionKilled)
}
