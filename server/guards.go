package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/bdl-studio/studio/models/refusal"
	"github.com/bdl-studio/studio/web"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func recoverPanics(next http.Handler) http.Handler {
	return handle(func(w http.ResponseWriter, r *http.Request) (err error) {
		defer func() {
			if bug := recover(); bug != nil {
				slog.Error("a request panicked", "stack", string(debug.Stack()))
				err = fmt.Errorf("the server failed: %v", bug)
			}
		}()
		next.ServeHTTP(w, r)
		return nil
	})
}

func setPolicies(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// requireKnownHost also keeps a studio with no sign-in from being proxied to the network by mistake.
func (at address) requireKnownHost(next http.Handler) http.Handler {
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		if from, forwarded := forwardedFor(r); !at.answersTo(r.Host) || forwarded && !from.IsLoopback() && !at.exposed {
			return forbidden(refusal.New("Host", "the studio is not served at this address", "open the address that studio printed, or start it with --url and this one"))
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// refuseOtherSites guards requests that change something. A socket's upgrader
// compares Origin with Host itself.
func (at address) refuseOtherSites(next http.Handler) http.Handler {
	protection := http.NewCrossOriginProtection()
	return handle(func(w http.ResponseWriter, r *http.Request) error {
		if at.proxied && r.Header.Get("Origin") == at.origin() { // a proxy may have put its own in Host
			r = r.Clone(r.Context())
			r.Host = at.public.Host
		}
		if protection.Check(r) != nil {
			return forbidden(refusal.New("Origin", "the request came from another site", "use the workbench's own page"))
		}
		next.ServeHTTP(w, r)
		return nil
	})
}

// stripRoot gives each request the seat, and takes its sub-path off, unless the proxy has.
func stripRoot(seat web.Seat) func(http.Handler) http.Handler {
	return func(next http.Handler) http.Handler {
		stripped := http.StripPrefix(seat.Root, next)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r = r.WithContext(web.WithSeat(r.Context(), seat))
			switch {
			case r.URL.Path == seat.Root:
				redirect(w, r, "/")
			case strings.HasPrefix(r.URL.Path, seat.Root+"/"):
				stripped.ServeHTTP(w, r)
			default:
				next.ServeHTTP(w, r)
			}
		})
	}
}
