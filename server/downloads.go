package server

import (
	"mime"
	"net/http"
)

// attachment sets a download's headers at its first byte, so that a refusal can come before.
type attachment struct {
	w               http.ResponseWriter
	name, mediaType string
}

func (a *attachment) Write(p []byte) (int, error) {
	if header := a.w.Header(); header.Get("Content-Type") == "" {
		header.Set("Content-Type", a.mediaType)
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
	}
	return a.w.Write(p)
}

// sendFile ignores a failure to write, as send does.
func sendFile(w http.ResponseWriter, name, mediaType string, content []byte) {
	_, _ = (&attachment{w, name, mediaType}).Write(content)
}
