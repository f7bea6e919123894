package postgres

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// charsets are the names of the server's and the client's encodings.
var charsets = &dialect.Charsets{
	Names: map[*value.Charset]string{
		value.UTF8:        "UTF8",
		value.Latin1:      "LATIN1",
		value.Latin9:      "LATIN9",
		value.Windows1252: "WIN1252",
		value.Latin2:      "LATIN2",
		value.Windows1250: "WIN1250",
		value.Windows1251: "WIN1251",
		value.ISOCyrillic: "ISO_8859_5",
		value.KOI8R:       "KOI8R",
		value.KOI8U:       "KOI8U",
		value.CodePage866: "WIN866",
		value.ISOGreek:    "ISO_8859_7",
		value.Windows1253: "WIN1253",
		value.Latin5:      "LATIN5",
		value.Windows1254: "WIN1254",
		value.ISOHebrew:   "ISO_8859_8",
		value.Windows1255: "WIN1255",
		value.ISOArabic:   "ISO_8859_6",
		value.Windows1256: "WIN1256",
		value.Latin7:      "LATIN7",
		value.Windows1257: "WIN1257",
		value.Windows1258: "WIN1258",
		value.Windows874:  "WIN874",
		value.GBK:         "GBK",
		value.GB2312:      "EUC_CN",
		value.GB18030:     "GB18030",
		value.Big5:        "BIG5",
		value.ShiftJIS:    "SJIS",
		value.EUCJP:       "EUC_JP",
		value.EUCKR:       "EUC_KR",
	},
	Unchecked: []string{"SQL_ASCII"},
	Aliases: map[string]*value.Charset{
		"UNICODE": value.UTF8,
	},
}
