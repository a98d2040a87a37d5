// Package sql holds the script that makes the owner and the roles.
package sql

import _ "embed"

// Grants is grants.sql. Each of its statements ends in ;# and a line end.
//
//go:embed grants.sql
var Grants string
