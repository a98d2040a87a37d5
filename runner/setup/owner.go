package setup

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/minlog2/minlog2-cleanup/runner/schema"
)

// migrateAsOwner applies the pending migrations as the owner, which thereby becomes the definer of each routine.
func migrateAsOwner(ctx context.Context, p plan, admin *connection) error {
	owner, err := connectAsOwner(ctx, p, admin)
	if err != nil {
		return err
	}
	defer owner.close()
	// This waits longer than NewMigrator, whose own GET_LOCK then succeeds at once.
	if err := owner.acquireLock(ctx, schema.FormatLockName(p.Schema)); err != nil {
		return err
	}
	if err := owner.execScripts(ctx, "selecting the schema as its owner", "USE "+quoteName(p.Schema)); err != nil {
		return err
	}
	migrator, err := schema.NewMigrator(ctx, owner.Conn)
	if err == nil {
		err = migrator.ApplyPending(ctx)
	}
	if err != nil {
		return fmt.Errorf("%w; fix that, and run setup again", annotateError("migrating", err))
	}
	return nil
}

// ownerSwap holds the parameters of swap_owner.sql.
type ownerSwap struct {
	plan
	Password, MigrationLock, ReadyLock, WaitingLock string
}

// connectAsOwner logs in as the owner without changing its password or its ACCOUNT LOCK, and without SUPER or SET USER.
// It briefly renames the owner and creates a temporary account with the owner's name and a random password. A session
// looks up its privileges by name, so that account's session has the owner's privileges once the owner is renamed back.
func connectAsOwner(ctx context.Context, p plan, admin *connection) (*connection, error) {
	swap := ownerSwap{p, newPassword(), schema.FormatLockName(p.Schema), "setup ready " + p.Schema, "setup waiting " + p.Schema}
	swapConn, err := connect(ctx, p.Administrator)
	if err != nil {
		return nil, err
	}
	defer swapConn.close()
	if err := admin.acquireLock(ctx, swap.WaitingLock); err != nil {
		return nil, err
	}
	var swapErr error
	swapDone := make(chan struct{})
	go func() {
		defer close(swapDone)
		swapErr = swapConn.execScripts(context.WithoutCancel(ctx), "logging in as the owner", renderScript("swap_owner.sql", swap))
	}()

	owner, err := swap.logIn(ctx, admin, swapDone)
	err = errors.Join(err, admin.releaseLock(context.WithoutCancel(ctx), swap.WaitingLock))
	<-swapDone
	if swapErr != nil {
		err = swapErr
	}
	if err != nil && owner != nil {
		owner.close()
	}
	return owner, err
}

// logIn waits until the temporary account exists, since a failed login would count against the owner's max_password_errors.
func (s ownerSwap) logIn(ctx context.Context, admin *connection, swapDone <-chan struct{}) (*connection, error) {
	for holder := (sql.NullInt64{}); !holder.Valid; {
		select {
		case <-swapDone:
			return nil, errors.New("setup's connections do not reach the same server: connect to one server, and not through a proxy that balances")
		case <-time.After(2 * time.Millisecond):
		}
		if err := admin.QueryRowContext(ctx, "SELECT IS_USED_LOCK(?)", s.ReadyLock).Scan(&holder); err != nil {
			return nil, annotateError("logging in as the owner", err)
		}
	}
	config := s.Administrator.Clone()
	config.User, config.Passwd = s.Owner(), s.Password
	owner, err := connect(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("%w (an anonymous account, or one of that name for this host, would be chosen before %s@%%; --print needs no such login)", err, s.Owner())
	}
	return owner, nil
}
