// Package migrations holds the numbered files that install the schema.
package migrations

import "embed"

// Files are the up and down files, as golang-migrate names them.
//
//go:embed *.sql
var Files embed.FS
