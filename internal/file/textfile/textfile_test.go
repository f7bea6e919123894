package textfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/driftcheck/driftcheck/internal/file/limited"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const chinese = "-- 商品的名称，不能重复"

var savedGBK, _ = simplifiedchinese.GBK.NewEncoder().String(chinese)

func TestRead(t *testing.T) {
	const (
		heading = "-- MySQL dump\nSET NAMES utf8mb4;"
		rows    = "\nINSERT INTO t VALUES ('\xe9\xff');"
	)
	padding := strings.Repeat("-", 2*windowSize)

	tests := []struct{ name, saved, want string }{
		{"empty", "", ""},
		{"line ends", "a\r\nb\rc\n", "a\nb\nc\n"},
		{"a no-break space stays", "'10\u00a0kg'", "'10\u00a0kg'"},
		{"UTF-8 mark", "\xef\xbb\xbf订单", "订单"},
		{"mangled mark", "???CREATE", "CREATE"},
		{"UTF-16 little", "\xff\xfea\x00\xa2\x8b", "a订"},
		{"UTF-16 big", "\xfe\xff\x00a\x8b\xa2", "a订"},
		{"UTF-32 little", "\xff\xfe\x00\x00a\x00\x00\x00", "a"},
		{"UTF-32 big", "\x00\x00\xfe\xff\x00\x00\x00a", "a"},
		{"UTF-16 little, no mark", "C\x00R\x00E\x00A\x00T\x00E\x00\xa2\x8b", "CREATE订"},
		{"UTF-16 big, no mark", "\x00C\x00R\x00E\x00A\x00T\x00E", "CREATE"},
		{"GBK", savedGBK, chinese},
		{"GBK far into the file", padding + savedGBK, padding + chinese},
		{"Windows-1252", "caf\xe9 (gr\xf6\xdfe integer, name text)", "café (größe integer, name text)"},
		{"a character across the window's end", strings.Repeat("订", windowSize), strings.Repeat("订", windowSize)},
		{"BLOBs before a UTF-8 dump's names", heading + rows + "订单", heading + rows + "订单"},
		{"BLOBs after a UTF-8 dump's names", heading + "订单" + rows, heading + "订单" + rows},
		{"a UTF-8 dump that was saved again as GBK", heading + savedGBK, heading + chinese},
	}
	for _, test := range tests {
		got, err := Read(fstest.MapFS{"f": {Data: []byte(test.saved)}}, "f")
		if err != nil || got != test.want {
			t.Errorf("%s: got %.40q, %v; want %.40q", test.name, got, err, test.want)
		}
	}
}

func TestTheSizeOfReadsMakesNoDifference(t *testing.T) {
	saved := iotest.OneByteReader(strings.NewReader(savedGBK))
	if err := iotest.TestReader(Decode(nil, "f", saved), []byte(chinese)); err != nil {
		t.Error(err)
	}
}

func TestReadInput(t *testing.T) {
	if got, err := ReadInput(nil, strings.NewReader("a\r\n"), "-"); err != nil || got != "a\n" {
		t.Errorf("standard input gives %q, %v", got, err)
	}
	if _, err := ReadInput(nil, nil, "f"); err == nil {
		t.Error("a file is read from nowhere")
	}
	if _, err := ReadInput(nil, iotest.ErrReader(io.ErrClosedPipe), "-"); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("a failed read gives %v", err)
	}

	_, err := ReadInput(nil, strings.NewReader("é"+strings.Repeat("a", limited.WholeFile.Bytes())), "-")
	if err == nil || err.Error() != "stdin is larger than the limit of 64 MiB" {
		t.Errorf("too much input gives %v", err)
	}
}

func TestDiskTakesPathsAsUsersTypeThem(t *testing.T) {
	folder := t.TempDir()
	below := filepath.Join(folder, "below")
	if err := errors.Join(os.Mkdir(below, 0o777), os.WriteFile(filepath.Join(folder, "f"), []byte("text"), 0o666)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(below)

	for _, path := range []string{"../f", filepath.Join(folder, "f")} {
		if got, err := Read(Disk{}, path); err != nil || got != "text" {
			t.Errorf("%s gives %q, %v", path, got, err)
		}
	}
	if info, err := fs.Stat(Disk{}, ".."); err != nil || !info.IsDir() {
		t.Errorf("Stat gives %v, %v", info, err)
	}
	if entries, err := fs.ReadDir(Disk{}, ".."); err != nil || len(entries) != 2 {
		t.Errorf("ReadDir gives %v, %v", entries, err)
	}
	if _, err := Read(Disk{}, "absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gives %v", err)
	}
}

func TestPlainSpaces(t *testing.T) {
	// An underscore stands for a no-break space.
	withSpaces := strings.NewReplacer("_", noBreakSpace).Replace
	for text, want := range map[string]string{
		`MAP_s."a_b",_FILTER_(c_=_'d_e');`: `MAP s."a_b", FILTER (c = 'd_e');`,
		`{"a\"_b":_"it's",_"c":_"it's"}`:   `{"a\"_b": "it's", "c": "it's"}`,
		"--_it's\nTABLE_t;_--_it's":        "-- it's\nTABLE t; -- it's",
	} {
		if got := PlainSpaces(withSpaces(text)); got != withSpaces(want) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestOneOrTwoNamesAreEnoughForGBKAndWindows1252(t *testing.T) {
	for codec, names := range map[encoding.Encoding][]string{
		simplifiedchinese.GBK: {"订单 金额", "用户 姓名", "库存 数量", "部门 编号", "名称", "日志"},
		charmap.Windows1252:   {"café größe", "año dirección", "qualité", "größe", "créé", "preço", "påske størrelse", "prix_€"},
	} {
		for _, name := range names {
			want := "CREATE TABLE t (id int PRIMARY KEY, `" + name + "` varchar(20) NOT NULL);"
			saved, err := codec.NewEncoder().Bytes([]byte(want))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := Read(fstest.MapFS{"f": {Data: saved}}, "f"); err != nil || got != want {
				t.Errorf("%s gives %q, %v", name, got, err)
			}
		}
	}
}
