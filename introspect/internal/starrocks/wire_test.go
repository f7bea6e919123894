package starrocks_test

import (
	"encoding/binary"
	"io"
	"net"
	"strings"
)

// The commands of the MySQL protocol that the stand-in knows.
const (
	comQuit  = 1
	comQuery = 3
	comPing  = 14
)

const utf8Collation = 33

// wire is the server's end of a connection of the MySQL protocol. A failed write shows as the end of the next read.
type wire struct {
	conn     net.Conn
	sequence byte
}

// send writes a packet, whose header is three bytes of length and one of sequence.
func (w *wire) send(parts ...string) {
	payload := strings.Join(parts, "")
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(payload)))
	header[3] = w.sequence
	w.sequence++
	_, _ = w.conn.Write(append(header, payload...))
}

// receive returns nil at the end of the connection.
func (w *wire) receive() []byte {
	var header [4]byte
	if _, err := io.ReadFull(w.conn, header[:]); err != nil {
		return nil
	}
	w.sequence = header[3] + 1
	header[3] = 0

	payload := make([]byte, binary.LittleEndian.Uint32(header[:]))
	if _, err := io.ReadFull(w.conn, payload); err != nil {
		return nil
	}
	return payload
}

func int1(n int) string { return string([]byte{byte(n)}) }
func int2(n int) string { return string(binary.LittleEndian.AppendUint16(nil, uint16(n))) }
func int4(n int) string { return string(binary.LittleEndian.AppendUint32(nil, uint32(n))) }

func withLength(text string) string {
	const longestShortText = 250
	if len(text) <= longestShortText {
		return int1(len(text)) + text
	}
	return "\xfc" + int2(len(text)) + text
}

func (w *wire) greet(version string) {
	const (
		protocolVersion = 10
		connectionID    = 1
		saltLength      = 21
		reservedLength  = 10

		longPassword     = 0x1
		withDatabase     = 0x8
		protocol41       = 0x200
		secureConnection = 0x8000
		pluginAuth       = 0x8 // in the upper half of the capabilities
	)
	w.send(
		int1(protocolVersion), version, "\x00", int4(connectionID), "saltsalt\x00",
		int2(longPassword|withDatabase|protocol41|secureConnection), int1(utf8Collation), int2(0), int2(pluginAuth),
		int1(saltLength), strings.Repeat("\x00", reservedLength), "saltsaltsalt\x00", "mysql_native_password\x00",
	)
}

func (w *wire) sendOK()  { w.send("\x00\x00\x00", int2(0), int2(0)) }
func (w *wire) sendEOF() { w.send("\xfe", int2(0), int2(0)) }

func (w *wire) sendError(number int, message string) { w.send("\xff", int2(number), "#HY000", message) }

// sendRows sends a result whose columns are all text.
func (w *wire) sendRows(columns int, rows ...[]string) {
	const (
		varString = "\xfd"
		width     = 255
	)
	w.send(int1(columns))
	for range columns {
		w.send(withLength("def"), "\x00\x00\x00", withLength("c"), "\x00\x0c", int2(utf8Collation), int4(width), varString, int2(0), "\x00", int2(0))
	}
	w.sendEOF()

	for _, row := range rows {
		var values []string
		for _, value := range row {
			values = append(values, withLength(value))
		}
		w.send(values...)
	}
	w.sendEOF()
}
