package mysql

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// charsets are the names in SHOW CHARACTER SET. latin1 is not ISO 8859-1, but Windows-1252.
var charsets = &dialect.Charsets{
	Names: map[*value.Charset]string{
		value.UTF8:        "utf8mb4",
		value.UTF16:       "utf16",
		value.ASCII:       "ascii",
		value.BMP:         "utf8mb3",
		value.UCS2:        "ucs2",
		value.UTF16LE:     "utf16le",
		value.UTF32:       "utf32",
		value.Windows1252: "latin1",
		value.Latin2:      "latin2",
		value.Windows1250: "cp1250",
		value.Windows1251: "cp1251",
		value.KOI8R:       "koi8r",
		value.KOI8U:       "koi8u",
		value.CodePage866: "cp866",
		value.CodePage850: "cp850",
		value.ISOGreek:    "greek",
		value.Latin5:      "latin5",
		value.ISOHebrew:   "hebrew",
		value.Windows1256: "cp1256",
		value.Latin7:      "latin7",
		value.Windows1257: "cp1257",
		value.Windows874:  "tis620",
		value.GBK:         "gbk",
		value.GB2312:      "gb2312",
		value.GB18030:     "gb18030",
		value.Big5:        "big5",
		value.ShiftJIS:    "sjis",
		value.EUCJP:       "ujis",
		value.EUCKR:       "euckr",
	},
	Aliases: map[string]*value.Charset{
		"eucjpms": value.EUCJP,
	},
}
