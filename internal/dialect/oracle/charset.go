package oracle

import (
	"github.com/driftcheck/driftcheck/internal/dialect"
	"github.com/driftcheck/driftcheck/internal/value"
)

// charsets are the values of NLS_CHARACTERSET. UTF8 is not UTF-8, which is AL32UTF8.
var charsets = &dialect.Charsets{
	Names: map[*value.Charset]string{
		value.UTF8:        "AL32UTF8",
		value.UTF16:       "AL16UTF16",
		value.ASCII:       "US7ASCII",
		value.CESU8:       "UTF8",
		value.Latin1:      "WE8ISO8859P1",
		value.Latin9:      "WE8ISO8859P15",
		value.Windows1252: "WE8MSWIN1252",
		value.Latin2:      "EE8ISO8859P2",
		value.Windows1250: "EE8MSWIN1250",
		value.Windows1251: "CL8MSWIN1251",
		value.ISOCyrillic: "CL8ISO8859P5",
		value.KOI8R:       "CL8KOI8R",
		value.KOI8U:       "CL8KOI8U",
		value.CodePage866: "RU8PC866",
		value.CodePage850: "WE8PC850",
		value.ISOGreek:    "EL8ISO8859P7",
		value.Windows1253: "EL8MSWIN1253",
		value.Latin5:      "WE8ISO8859P9",
		value.Windows1254: "TR8MSWIN1254",
		value.ISOHebrew:   "IW8ISO8859P8",
		value.Windows1255: "IW8MSWIN1255",
		value.ISOArabic:   "AR8ISO8859P6",
		value.Windows1256: "AR8MSWIN1256",
		value.Latin7:      "BLT8ISO8859P13",
		value.Windows1257: "BLT8MSWIN1257",
		value.Windows1258: "VN8MSWIN1258",
		value.Windows874:  "TH8TISASCII",
		value.GBK:         "ZHS16GBK",
		value.GB2312:      "ZHS16CGB231280",
		value.GB18030:     "ZHS32GB18030",
		value.Big5:        "ZHT16MSWIN950",
		value.ShiftJIS:    "JA16SJIS",
		value.EUCJP:       "JA16EUC",
		value.EUCKR:       "KO16MSWIN949",
	},
	// A client that claims the same set is not converted, and so stores what it likes.
	Unchecked: []string{"US7ASCII"},
	Aliases: map[string]*value.Charset{
		"JA16SJISTILDE": value.ShiftJIS,
		"JA16EUCTILDE":  value.EUCJP,
		"ZHT16BIG5":     value.Big5,
		"KO16KSC5601":   value.EUCKR,
	},
}
