package textfile

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/wlynxg/chardet/cda"
	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/lookup"
	"github.com/wlynxg/chardet/probe"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Encoding is a way to save text. The zero value stands for one that is not known.
type Encoding struct {
	Name  string
	codec encoding.Encoding
}

var (
	// plainUTF8 leaves bytes as they are, even those of a BLOB.
	plainUTF8 = Encoding{Name: "UTF-8", codec: encoding.Nop}
	// lastResort has a character for every byte.
	lastResort = Encoding{Name: "Windows-1252", codec: charmap.Windows1252}
)

// marks are the byte-order marks. That of UTF-32LE starts with that of UTF-16LE, so it comes first.
var marks = []struct {
	bytes    string
	encoding Encoding
}{
	{bytes: consts.UTF8BOM, encoding: Encoding{Name: plainUTF8.Name, codec: unicode.UTF8BOM}},
	{bytes: consts.UTF32LEBOM, encoding: Encoding{Name: "UTF-32LE", codec: utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)}},
	{bytes: consts.UTF32BEBOM, encoding: Encoding{Name: "UTF-32BE", codec: utf32.UTF32(utf32.BigEndian, utf32.UseBOM)}},
	{bytes: consts.UTF16LEBOM, encoding: Encoding{Name: "UTF-16LE", codec: unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}},
	{bytes: consts.UTF16BEBOM, encoding: Encoding{Name: "UTF-16BE", codec: unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}},
}

// codePages are names that the detector gives, and that neither WHATWG nor IANA lists.
var codePages = map[string]encoding.Encoding{
	consts.CP932: japanese.ShiftJIS,
	consts.CP949: korean.EUCKR,
}

// Lookup finds an encoding by its WHATWG or IANA name. For "" it returns the zero value.
func Lookup(name string) (Encoding, error) {
	if name == "" {
		return Encoding{}, nil
	}

	codec, err := htmlindex.Get(name)
	if err != nil {
		codec, _ = lookup.LookupEncoding(name) // it is nil for any name that cannot be used
	}
	if codec == nil {
		codec = codePages[strings.ToUpper(name)]
	}

	switch codec {
	case nil, encoding.Replacement:
		const examples = "utf-8, gbk, shift_jis or windows-1252"
		return Encoding{}, fmt.Errorf("unknown encoding %q; use a WHATWG or IANA name, such as %s", name, examples)
	case unicode.UTF8:
		return plainUTF8, nil
	case simplifiedchinese.GBK:
		codec = simplifiedchinese.GB18030 // as WHATWG decodes it
	}
	return Encoding{Name: name, codec: codec}, nil
}

func (e Encoding) isKnown() bool { return e.codec != nil }

// keepsASCII reports whether ASCII text reads the same in the encoding, as it does not in UTF-16 or ISO-2022-JP.
func (e Encoding) keepsASCII() bool {
	const sample = "A~{~}\x1b(B"
	decoded, _, err := transform.String(e.codec.NewDecoder(), sample)
	return err == nil && decoded == sample
}

// marked returns the encoding whose byte-order mark a text starts with, or the zero value.
func marked(head []byte) Encoding {
	for _, mark := range marks {
		if bytes.HasPrefix(head, []byte(mark.bytes)) {
			return mark.encoding
		}
	}
	return Encoding{}
}

// leastConfidence is the library's own default.
const leastConfidence = 0.2

// guess asks the detection library.
func guess(text []byte) Encoding {
	detector := newDetector()
	detector.Feed(text)
	detected, err := Lookup(detector.CharSetName())
	if err != nil || detector.GetConfidence() <= leastConfidence {
		return lastResort
	}
	return detected
}

// newDetector sets the library up for scripts, which may have only one name that is not ASCII. So GBK needs no
// least number of characters, and the rarer single-byte encodings are left out, since they claim such Western text.
func newDetector() probe.CharSetGroupProbe {
	frequencies := cda.NewGB2312DistributionAnalysis()
	frequencies.MinimumDataThreshold = 0
	grammar := probe.NewCodingStateMachine(probe.GB2312SmModel())
	gbk := probe.NewMultiByteCharSetProbe("GBK", consts.Chinese, consts.AllLangFilter, frequencies, grammar)

	return probe.NewCharSetGroupProbe(consts.AllLangFilter, []probe.Probe{
		&gbk,
		probe.MBCGroupProbe(consts.AllLangFilter),
		probe.NewLatin1Probe(),
		probe.NewSingleByteCharSetProbe(probe.NewWindows1251RussianModel(), false, nil),
	})
}

// leastASCII is the share of ASCII characters by which UTF-16 is known. The library's own is 0.94,
// which a script with Chinese comments does not reach.
const leastASCII = 0.5

// guessWide asks the library whether a text is UTF-16 or UTF-32 with no mark, which can be valid UTF-8 too.
func guessWide(head []byte) Encoding {
	detector := probe.NewUTF1632Probe()
	detector.ExpectedRatio = leastASCII
	if detector.Feed(head) != consts.FoundItProbingState {
		return Encoding{}
	}
	detected, _ := Lookup(detector.CharSetName()) // all four are known
	return detected
}
