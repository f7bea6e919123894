package postgres

import (
	"strings"

	"github.com/driftcheck/driftcheck/internal/change"
	"github.com/driftcheck/driftcheck/internal/ddl"
)

// The connection string holds a password. It is passed over unread, and no message here quotes a token.

func readCreateSubscription(p *ddl.Parser) {
	op := change.Subscribe{Name: p.Name(), Create: true}
	for !p.Done() && !p.Is("PUBLICATION") {
		p.Next()
	}
	if !p.Accept("PUBLICATION") {
		p.Fail("the subscription names no publication")
	}
	op.Publications = readPublicationNames(p)
	if p.Accept("WITH") {
		readSubscriptionOptions(p, &op)
	}
	p.Emit(op)
}

func readAlterSubscription(p *ddl.Parser) {
	op := change.Subscribe{Name: p.Name()}
	switch {
	case p.Accept("SET", "PUBLICATION"):
		op.Publications = readPublicationNames(p)
	case p.Accept("ADD", "PUBLICATION"):
		op.AddPublications = readPublicationNames(p)
	case p.Accept("DROP", "PUBLICATION"):
		op.DropPublications = readPublicationNames(p)
	case p.Accept("SET"):
		readSubscriptionOptions(p, &op)
	case p.Accept("RENAME", "TO"):
		op.To = p.Name()
	case p.Accept("OWNER", "TO") && p.Peek().IsName():
		op.Owner = new(p.Name())
	default:
		return // the rest changes its state, or its connection
	}
	p.Emit(op)
}

func readPublicationNames(p *ddl.Parser) []string {
	var names []string
	p.Each(func() { names = append(names, p.Name()) })
	return names
}

// readSubscriptionOptions passes over those that change only how it starts, or how fast it runs.
func readSubscriptionOptions(p *ddl.Parser, op *change.Subscribe) {
	p.List(func() {
		option := p.Name()
		setting := "true"
		if !p.AtItemEnd() {
			setting = strings.ToLower(p.Value())
		}
		switch option {
		case "binary":
			op.Binary = new(isTrue(setting))
		case "two_phase":
			op.TwoPhase = new(isTrue(setting))
		case "run_as_owner":
			op.RunAsOwner = new(isTrue(setting))
		case "origin":
			op.LocalOnly = new(setting == "none")
		case "slot_name":
			if setting == "none" {
				setting = ""
			}
			op.Slot = &setting
		}
	})
}
