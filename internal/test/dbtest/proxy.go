package dbtest

import (
	"fmt"
	"net"
	"slices"
	"sync"
	"time"
)

// Proxy stands between a client and a server on loopback, and spoils the link.
type Proxy struct {
	// Latency is the time of a round trip.
	Latency time.Duration
	// Fault is called before each piece of the server's replies.
	// It may block. If it returns true, the connection is cut.
	Fault func() (cut bool)
}

// Before returns the database as it is reached through the proxy, which lasts until Stop.
func (p *Proxy) Before(db Database) (Database, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return db, err
	}
	AtExit(func() { listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.serve(client, db.Port)
		}
	}()
	front := *db.Server
	front.Port = listener.Addr().(*net.TCPAddr).Port
	return Database{&front, db.Name}, nil
}

func (p *Proxy) serve(client net.Conn, port int) {
	defer client.Close()
	server, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return
	}
	var directions sync.WaitGroup
	directions.Go(func() { p.relay(client, server, false) })
	directions.Go(func() { p.relay(server, client, true) })
	directions.Wait()
}

// relay delays each piece by itself, so that latency does not also limit bandwidth.
func (p *Proxy) relay(from, to net.Conn, isReply bool) {
	type piece struct {
		data []byte
		due  time.Time
	}
	pieces := make(chan piece, 4096)
	go func() {
		defer close(pieces)
		buffer := make([]byte, 32<<10)
		for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
			pieces <- piece{slices.Clone(buffer[:n]), time.Now().Add(p.Latency / 2)}
		}
	}()
	for next := range pieces {
		time.Sleep(time.Until(next.due))
		if isReply && p.Fault != nil && p.Fault() {
			break
		}
		if _, err := to.Write(next.data); err != nil {
			break
		}
	}
	from.Close()
	to.Close()
	for range pieces { // lets the reader end
	}
}
