package dbtest

import (
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	pieceSize = 32 << 10
	// piecesInFlight is large, so that a sender seldom waits for the latency.
	piecesInFlight = 4096
)

// Proxy stands between a client and a server on loopback, and spoils the link.
type Proxy struct {
	// Latency is the time of a round trip.
	Latency time.Duration
	// Fault is called before each piece of the server's replies.
	// It may block. If it returns true, the connection is cut.
	Fault func() (cut bool)
	// Bytes counts what has passed, both ways.
	Bytes atomic.Int64
}

// Before returns the database as it is reached through the proxy, which lasts until Stop.
func (p *Proxy) Before(db Database) (Database, error) {
	listener, port, err := listen()
	if err != nil {
		return Database{}, err
	}
	AtExit(func() { listener.Close() })
	go p.accept(listener, db.Port)

	front := *db.Server
	front.Port = port
	return Database{Server: &front, Name: db.Name}, nil
}

func (p *Proxy) accept(listener net.Listener, serverPort int) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		go p.serve(client, serverPort)
	}
}

func (p *Proxy) serve(client net.Conn, serverPort int) {
	defer client.Close()
	server, err := net.Dial("tcp", loopback(serverPort))
	if err != nil {
		return
	}

	var directions sync.WaitGroup
	directions.Go(func() { p.relay(client, server, func() bool { return false }) })
	directions.Go(func() { p.relay(server, client, p.cutsReply) })
	directions.Wait()
}

func (p *Proxy) cutsReply() bool { return p.Fault != nil && p.Fault() }

// piece is what one read gave, with the time at which it is to arrive.
type piece struct {
	data []byte
	due  time.Time
}

// relay delays each piece by itself, so that latency does not also limit bandwidth.
func (p *Proxy) relay(from, to net.Conn, cuts func() bool) {
	pieces := make(chan piece, piecesInFlight)
	go p.receive(from, pieces)

	for next := range pieces {
		time.Sleep(time.Until(next.due))
		if cuts() {
			break
		}
		p.Bytes.Add(int64(len(next.data)))
		if _, err := to.Write(next.data); err != nil {
			break
		}
	}

	from.Close()
	to.Close()
	for range pieces { // lets receive end
	}
}

func (p *Proxy) receive(from net.Conn, pieces chan<- piece) {
	defer close(pieces)
	buffer := make([]byte, pieceSize)
	for {
		size, err := from.Read(buffer)
		if err != nil {
			return
		}
		pieces <- piece{data: slices.Clone(buffer[:size]), due: time.Now().Add(p.Latency / 2)}
	}
}
