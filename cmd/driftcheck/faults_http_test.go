package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func oggReply(w io.Writer, response string) {
	fmt.Fprintf(w, `{"$schema": "api:standardResponse", "response": %s}`, response)
}

func oggList(items int) string {
	return `{"items": [` + strings.Repeat(`{"name": "E"},`, items-1) + `{"name": "E"}]}`
}

func TestAPipelinesServiceThatFailsGivesNoReport(t *testing.T) {
	const start = `{"password": "` + faultPassword + `", "rest": "`
	mebibyte := strings.Repeat("x", 1<<20)
	both := []string{"connect", "ogg"}

	tests := []struct {
		name, says string
		schemes    []string
		answer     http.HandlerFunc
	}{
		{"cut", "broke off", both, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			fmt.Fprint(w, start)
		}},
		{"hangs", "timed out after 1s", both, func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprint(w, start)
			_ = http.NewResponseController(w).Flush() // the client may have left
			<-r.Context().Done()
		}},
		{"endless", "limit of 128 MiB", both, func(w http.ResponseWriter, r *http.Request) {
			for fmt.Fprint(w, start); r.Context().Err() == nil; {
				fmt.Fprint(w, mebibyte)
			}
		}},
		{"long list", "limit of 10000", []string{"ogg"}, func(w http.ResponseWriter, _ *http.Request) {
			oggReply(w, oggList(10_001))
		}},
		{"large sum", "limit of 64 MiB", []string{"ogg"}, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/extracts") {
				oggReply(w, oggList(100))
			} else {
				oggReply(w, start+mebibyte+`"}`)
			}
		}},
	}

	t.Chdir(t.TempDir())
	writeFile(t, "t.sql", "CREATE TABLE shop.t (id int PRIMARY KEY);")
	for _, test := range tests {
		server := httptest.NewServer(test.answer)
		defer server.Close()
		for _, scheme := range test.schemes {
			args := []string{"check", "oracle:t.sql", "-p", fmt.Sprintf("%s+http://u:%s@%s", scheme, faultPassword, server.Listener.Addr())}
			if test.name == "hangs" {
				args = append(args, "--timeout", "1s")
			}
			code, stdout, stderr := driftcheck(args...)
			if code != exitUnchecked || stdout != "" || !strings.Contains(stderr, test.says) || strings.Contains(stderr, faultPassword) {
				t.Errorf("%s, %s: exit %d, %.300s%.300s", scheme, test.name, code, stdout, stderr)
			}
		}
	}
}
