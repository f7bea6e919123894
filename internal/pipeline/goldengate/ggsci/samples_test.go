package ggsci

import (
	"fmt"
	"os"
	"testing"
)

// sample returns a transcript of the documentation: source.txt has a SHOWCH of ESHOP and a DETAIL of its pump PSHOP,
// and target.txt an INFO of RSHOP.
func sample(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../../fixtures/ggsci/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func chainOf(text string) *Chain {
	chain := &Chain{}
	chain.Read("pasted", text)
	return chain
}

// extractDetail is DETAIL for an Extract that writes ./dirdat/aa.
func extractDetail(name, status string, sequence, rba int) string {
	return fmt.Sprintf(`EXTRACT %s Last Started 2026-03-01 09:00 Status %s
Log Read Checkpoint  Oracle Redo Logs
                     2026-03-01 10:00:00  Seqno 47, RBA 6144
  Trail Name     Seqno   RBA   Max MB Trail Type
  ./dirdat/aa    %d      %d    100    RMTTRAIL
`, name, status, sequence, rba)
}

// replicatInfo is INFO for a Replicat that reads ./dirdat/aa.
func replicatInfo(status string, sequence, rba int) string {
	return fmt.Sprintf(`REPLICAT R1 Last Started 2026-03-01 09:00 Status %s
Log Read Checkpoint  File ./dirdat/aa%09d
                     2026-03-01 10:00:00.000000  RBA %d
`, status, sequence, rba)
}

const replicatShowch = `REPLICAT   R1  Last Started 2026-03-01 09:00   Status STOPPED
Log Read Checkpoint  File ./dirdat/aa000000014
                     2026-03-01 10:00:00.000000  RBA 7311
Current Checkpoint Detail:
Read Checkpoint #1
  Current Checkpoint (position of last record read in the data source):
    Sequence #: 14
    RBA: 7311
    Extract Trail: ./dirdat/aa
`
