package archive

import "bytes"

// format is a kind of file that holds DDL, but not as text.
type format struct {
	title string
	// advice says how to get a readable file. {in} stands for the archive, and {out} for the script.
	advice  string
	matches func(head []byte) bool
}

const (
	restoreAdvice = "convert it with: pg_restore --schema-only -f {out} {in}"
	// gzipRestoreAdvice is needed since pg_restore does not unpack a whole archive itself.
	gzipRestoreAdvice = "convert it with: gzip -dc {in} | pg_restore --schema-only -f {out}"
)

var dumpFolder = format{title: "a pg_dump archive in the directory format", advice: restoreAdvice}

// formats has the more specific before the general.
var formats = []format{
	{title: "a pg_dump archive in the custom format", advice: restoreAdvice, matches: startsWith("PGDMP")},
	{title: "a pg_dump archive in the tar format", advice: restoreAdvice, matches: isTarOfPgDump},
	{title: "a tar archive", advice: "unpack it with: tar -xf {in}", matches: isTar},
	{title: "a zip archive", advice: "unpack it with: unzip {in}", matches: startsWith("PK\x03\x04", "PK\x05\x06")},
	{title: "compressed with bzip2", advice: "unpack it with: bzip2 -dc {in} > {out}", matches: startsWith("BZh")},
	{title: "compressed with xz", advice: "unpack it with: xz -dc {in} > {out}", matches: startsWith("\xfd7zXZ\x00")},
	{
		title:   "compressed with zstd",
		advice:  "unpack it with: zstd -dc {in} > {out}",
		matches: startsWith("\x28\xb5\x2f\xfd", "P*M\x18"),
	},
	{title: "compressed with lz4", advice: "unpack it with: lz4 -dc {in} > {out}", matches: startsWith("\x04\x22\x4d\x18")},
	{title: "packed with compress", advice: "unpack it with: gzip -dc {in} > {out}", matches: startsWith("\x1f\x9d")},
	{title: "a 7-Zip archive", advice: "unpack it with: 7z x {in}", matches: startsWith("7z\xbc\xaf\x27\x1c")},
	{title: "a RAR archive", advice: "unpack it with: unrar x {in}", matches: startsWith("Rar!\x1a\x07")},
	{
		title:   "an Oracle Data Pump file",
		advice:  "write its DDL with: impdp DIRECTORY=... DUMPFILE={in} SQLFILE={out}",
		matches: isDataPump,
	},
	{
		title:   "a file of Oracle's exp",
		advice:  "write its DDL with: imp file={in} full=y indexfile={out}, and remove the REM before each line",
		matches: isOriginalExport,
	},
}

func startsWith(signatures ...string) func([]byte) bool {
	return func(head []byte) bool {
		for _, signature := range signatures {
			if hasAt(head, 0, signature) {
				return true
			}
		}
		return false
	}
}

func hasAt(head []byte, offset int, signature string) bool {
	return len(head) > offset && bytes.HasPrefix(head[offset:], []byte(signature))
}

func isTar(head []byte) bool {
	const offset = 257
	return hasAt(head, offset, "ustar\x00") || hasAt(head, offset, "ustar  \x00")
}

func isTarOfPgDump(head []byte) bool { return isTar(head) && hasAt(head, 0, "toc.dat\x00") }

// isDataPump knows a binary header by the name of the job or of the character set, which it holds as text.
func isDataPump(head []byte) bool {
	if bytes.IndexByte(head, 0) < 0 {
		return false
	}
	for _, text := range []string{"SYS_EXPORT_", "x86_64/Linux", "IBMPC/WIN_NT", "AL32UTF8\x00"} {
		if bytes.Contains(head, []byte(text)) {
			return true
		}
	}
	return false
}

func isOriginalExport(head []byte) bool {
	const offset = 3 // the character set's number comes first
	return hasAt(head, offset, "EXPORT:V")
}
