package settings_test

import "flag"

func init() { _, _ = flag.Set("rapid.seed", "20270102"), flag.Set("rapid.nofailfile", "true") }
