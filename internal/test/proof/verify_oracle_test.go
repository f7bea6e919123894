package proof

import (
	"testing"

	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/rowcheck"
	"github.com/driftcheck/driftcheck/internal/test/ground"
	"github.com/driftcheck/driftcheck/schema"
)

// No Oracle server runs in these tests, so its statements are held to another grammar.
func TestVerifysSQLForOraclePassesAnotherGrammar(t *testing.T) {
	t.Parallel()
	ground.OracleGrammar.Start(t)
	cat := parse(t, schema.Oracle, `CREATE TABLE s.t (id NUMBER(9), day DATE, at TIMESTAMP WITH TIME ZONE, f BINARY_FLOAT,
		name NVARCHAR2(9), note CLOB, bytes RAW(4))`)
	oracle := dialectOf(schema.Oracle)
	side := &rowcheck.Side{Table: cat.Tables[0].ID()}
	for _, c := range cat.Tables[0].Columns {
		domain := oracle.Domain(cat, &c)
		reading, _ := rowcheck.ReadingOf(&domain, &domain, true)
		side.Columns = append(side.Columns, rowcheck.Column{Name: c.Name, Type: c.Type, Domain: &domain, Reading: reading})
	}
	var row rowcheck.Row
	for _, text := range []string{"1", " 2027-03-01 00:00:00.000000000", "2027-03-01 10:00:00.5", "1.5E+000", "é\\", "it's", "\x00"} {
		row = append(row, []byte(text))
	}

	sql := dialect.RowSQL{Dialect: oracle, Side: side}
	for _, statement := range []string{
		sql.Select(sql.Range(row[:2], row[:2]), sql.Share(1, 2), sql.HasKey(row[:2], row[:2])),
		sql.Boundary(2, sql.Range(row[:2], nil), 100),
		sql.Insert(row, []int{0, 1, 2, 3, 4, 5, 6}, 1, 0, false),
		sql.Update(row, row, []int{2}, 1),
		sql.Delete(row, 0, 2),
	} {
		if err := ground.ParseOracle(t, statement); err != nil {
			t.Errorf("%.200s\nin: %s", err, statement)
		}
	}
}
