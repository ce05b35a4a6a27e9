package browsertest

import (
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// proxyHost is not loopback to the browser, so its pages are not a secure context, as on a LAN.
// The browser is told that it lies at 127.0.0.1.
const proxyHost = "studio.test"

// nginx serves a studio under /lab/, with the location block of the manual.
type nginx struct {
	t       testing.TB
	studio  *studio
	port    string
	process *exec.Cmd
}

func startBehindNginx(t testing.TB, flags ...string) *nginx {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	n := &nginx{t: t, port: fmt.Sprint(free.Addr().(*net.TCPAddr).Port)}
	n.studio = &studio{t: t, dir: t.TempDir(), addr: "127.0.0.1:0", flags: append(flags, "--url", "http://"+n.front())}
	n.studio.start()
	t.Cleanup(n.studio.stop)
	free.Close()
	n.start()
	t.Cleanup(n.stop)
	return n
}

func (n *nginx) front() string { return proxyHost + ":" + n.port + "/lab" }

// start leaves out the lines of the manual's block that have any of the words.
func (n *nginx) start(without ...string) {
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx")
	}
	if err != nil && os.Getenv("CI") != "true" {
		n.t.Skip("nginx is not installed")
	}
	check(n.t, err)
	manual, err := os.ReadFile("../docs/classroom.md")
	check(n.t, err)
	block := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindStringSubmatch(string(manual))[1]
	for _, word := range without {
		block = regexp.MustCompile(".*"+word+".*").ReplaceAllString(block, "")
	}
	dir, temporary := n.t.TempDir(), ""
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		temporary += fmt.Sprintf("%s_temp_path %s;", kind, kind)
	}
	check(n.t, os.WriteFile(filepath.Join(dir, "nginx.conf"), fmt.Appendf(nil,
		"daemon off; master_process off; pid pid; events {} http { access_log off; %s server { listen 127.0.0.1:%s; %s } }",
		temporary, n.port, strings.ReplaceAll(block, "127.0.0.1:8080", n.studio.addr)), 0o644))
	n.process = exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	n.process.Stderr = os.Stderr
	check(n.t, n.process.Start())
	if !eventually(func() bool {
		conn, err := net.Dial("tcp", "127.0.0.1:"+n.port)
		return err == nil && conn.Close() == nil
	}) {
		n.t.Fatal("nginx did not start")
	}
}

func (n *nginx) stop() {
	if n.process.ProcessState == nil {
		check(n.t, n.process.Process.Kill())
		_ = n.process.Wait() // which reports the kill
	}
}

// browser opens a browser with cookies of its own.
func (n *nginx) browser(path string) *page {
	return newTab(n.t, startBrowser(n.t, chromedp.Flag("host-resolver-rules", "MAP "+proxyHost+" 127.0.0.1"), chromedp.Flag("no-proxy-server", true)),
		&studio{addr: n.front()}, path)
}

// owner opens a browser with the link that holds the key.
func (n *nginx) owner(firstScreen string) *page {
	var class struct{ Teacher struct{ Code string } }
	record, err := os.ReadFile(filepath.Join(n.studio.dir, "class", "class.json"))
	check(n.t, err)
	check(n.t, json.Unmarshal(record, &class))
	p := n.browser("/join#key=" + class.Teacher.Code)
	p.awaitScreen(firstScreen)
	return p
}

func (p *page) awaitScreen(name string) {
	p.t.Helper()
	p.see("[data-ready][data-screen="+name+"]", "")
	p.awaitReady()
}

func TestProxyFaults(t *testing.T) {
	inParallel(t)
	n := startBehindNginx(t)
	p := n.owner("workbench")
	p.expected = []string{"WebSocket", "ERR_CONNECTION"}
	p.visit("/?preset=cdl")
	if evaluate[bool](p, `isSecureContext || "randomUUID" in crypto || "clipboard" in navigator`) {
		t.Fatal("the page is a secure context")
	}
	p.click("#stage [data-command=link]")
	p.until(`document.activeElement.value?.startsWith(%q) && document.activeElement.selectionEnd > 0`, "http://"+n.front()+"/?")

	// The proxy goes away during a run, and the run ends without it.
	p.fill(setting("training", "patience"), "0")
	p.see("#save-state", "Saved")
	p.click("#step")
	p.awaitStatus("cdl-1", "paused")
	evaluate[bool](p, `(window.unreloaded = true, document.querySelector("#inspector").scrollTop = 60, true)`)
	p.click("#slow")
	p.click("#pause")
	p.awaitStatus("cdl-1", "running")
	n.stop()
	p.see("#offline", "Reconnecting")
	if !eventually(func() bool {
		events, _ := os.ReadFile(filepath.Join(n.studio.dir, "runs", "cdl-1", "events.jsonl"))
		return strings.Contains(string(events), `"done"`)
	}) {
		t.Fatal("training did not go on")
	}

	n.start("Upgrade")
	p.see("#offline", "a proxy is blocking WebSockets")
	p.picture("blocked")
	n.stop()
	n.start()
	p.count("#offline", 0)
	p.awaitStatus("cdl-1", "done")
	p.awaitViews("cdl-1")
	p.until(`window.unreloaded && document.querySelector("#inspector").scrollTop === 60`)
	p.awaitEpoch(10)
}
