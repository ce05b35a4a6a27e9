package diagram

import (
	"strconv"
	"strings"
)

// Symbol is a variable's name in parts, each of them TeX.
type Symbol struct{ Base, Sub, Sup string }

// ParseSymbol takes a symbol's scripts off it.
func ParseSymbol(tex string) (s Symbol) {
	for rest := tex; rest != ""; {
		var token string
		switch token, rest = nextToken(rest); token {
		case "_":
			s.Sub, rest = nextArgument(rest)
		case "^":
			s.Sup, rest = nextArgument(rest)
		default:
			s.Base += token
		}
	}
	return s
}

// TeX joins the parts.
func (s Symbol) TeX() string {
	tex := s.Base
	if s.Sub != "" {
		tex += "_{" + s.Sub + "}"
	}
	if s.Sup != "" {
		tex += "^{" + s.Sup + "}"
	}
	return tex
}

func (s Symbol) indexed(indices string) Symbol {
	if s.Sub != "" && indices != "" {
		s.Sub += ","
	}
	s.Sub += indices
	return s
}

// marked returns the symbol for a later variable of the same name: with one or
// two primes, and then a number.
func (s Symbol) marked(rank int) Symbol {
	if rank <= 2 {
		s.Sup = strings.TrimSpace(strings.Repeat(`\prime`, rank) + " " + s.Sup)
		return s
	}
	return s.indexed(strconv.Itoa(rank + 1))
}

// Plain returns the parts in Unicode.
func (s Symbol) Plain() (base, sub, sup string) {
	tight := func(tex string) string { return strings.ReplaceAll(plain(tex), " ", "") }
	return tight(s.Base), tight(s.Sub), tight(s.Sup)
}
