package postgres_test

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
)

func TestCases(t *testing.T) { cases.Run(t, "postgres") }
