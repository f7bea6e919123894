package flinkcdc

import (
	"testing"
)

func TestToJava(t *testing.T) {
	tests := []struct{ pattern, want string }{
		{pattern: `shop.orders`, want: `shop\.orders`},
		{pattern: `shop.\.*`, want: `shop\.(?:.*)`},
		{pattern: `shop.*`, want: `shop\.(?:.*)`},
		{pattern: `shop.order_.*`, want: `shop\.(?:order_.*)`},
		{pattern: `.*.t`, want: `(?:.*)\.t`},
		{pattern: `shop.a|b`, want: `shop\.(?:a|b)`},
		{pattern: `db.public.t_\d+`, want: `public\.t_\d+`},
		{pattern: `shop.t\`, want: `shop\.t\`},
	}
	for _, test := range tests {
		if got := toJava(test.pattern); got != test.want {
			t.Errorf("%s: got %s, want %s", test.pattern, got, test.want)
		}
	}
}
