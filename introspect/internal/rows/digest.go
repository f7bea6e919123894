package rows

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/driftcheck/driftcheck/internal/rowcheck"
)

const (
	// splitInto is how many parts a stretch whose sums differ is cut into, and fewRows the size at which it is sent instead.
	splitInto = 16
	fewRows   = 256
	// hopeless is how many of the first parts have to differ for the others to be sent without their sums.
	hopeless = 4
)

func (t *table) canDigest() bool {
	return t.HashesOnServers && t.isOneFamily && len(t.check.Sources) == 1 && t.source.dialect.Rows.Digest != nil
}

// digestsAgree has both servers count a stretch's rows and sum their hashes. If those agree, the rows count as read.
func (t *table) digestsAgree(ctx context.Context, of stretch) (bool, error) {
	const countAndSum = 2
	digests := make([]rowcheck.Row, len(t.sides))
	err := t.onEachSide(ctx, func(ctx context.Context, s *side) (err error) {
		digests[s.index], err = s.pool.firstRow(ctx, s.sql.Digest(s.condition(of, t.sides[0])), countAndSum)
		return err
	})
	if err != nil || digests[0] == nil {
		return false, err
	}

	rows, err := strconv.ParseInt(string(digests[0][0]), 10, 64)
	t.source.pace.wait(ctx, rows)
	hasSum := rows == 0 || digests[0][1] != nil
	if err != nil || !hasSum || !slices.EqualFunc(digests[0], digests[1], bytes.Equal) {
		return false, err
	}
	t.count(t.sides[0], rows)
	return true, nil
}

// digestOrEnter sends only those parts of a stretch, of about so many rows, whose sums differ.
func (t *table) digestOrEnter(ctx context.Context, whole stretch, columns int, rows int64) error {
	isEqual, err := t.digestsAgree(ctx, whole)
	if isEqual || err != nil {
		return err
	}
	return t.narrowDown(ctx, whole, columns, rows)
}

func (t *table) narrowDown(ctx context.Context, whole stretch, columns int, rows int64) error {
	if rows <= fewRows {
		return t.enterBoth(ctx, whole)
	}
	w := t.newWalker(t.sides[0], columns, whole)
	w.rows = rows / splitInto

	var differing []stretch
	for tried := 0; !w.isDone; tried++ {
		if tried == hopeless && len(differing) == hopeless {
			return t.enterBoth(ctx, whole)
		}
		part, err := w.next(ctx)
		if err != nil {
			return err
		}
		isEqual, err := t.digestsAgree(ctx, part)
		if err != nil {
			return err
		}
		if !isEqual {
			differing = append(differing, part)
		}
	}

	for _, part := range differing {
		if err := t.narrowDown(ctx, part, columns, w.rows); err != nil {
			return err
		}
	}
	return nil
}
