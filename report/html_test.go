package report

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/driftcheck/driftcheck/diff"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

var screenshots = flag.String("screenshots", "", "a folder for pictures of the page")

// tab is the page of a report in headless Chromium, served on loopback.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func openPage(t *testing.T, r *diff.Report) tab {
	html := written(t, r, Options{Format: "html"})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.URL.Path != "/" && request.URL.Path != "/favicon.ico" {
			t.Errorf("the page loads %s", request.URL)
		}
		fmt.Fprint(w, html)
	}))
	t.Cleanup(server.Close)

	p := tab{t: t, ctx: startBrowser(t)}
	p.do(chromedp.Navigate(server.URL))
	return p
}

// startBrowser starts a Chromium that can reach nothing but loopback.
func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		dbtest.Missing(t, "Chromium", "apt-get install chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.WindowSize(1060, 1220),
		chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)

	ctx, stopWaiting := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stopWaiting)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {}))
	t.Cleanup(closeTab)
	return ctx
}

func (p tab) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// allowClipboard lets the page read what it has copied.
func (p tab) allowClipboard() {
	permission := browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"},
		Setting:    browser.PermissionSettingGranted,
	}
	_, err := chromedp.CallBrowser(p.ctx, browser.SetPermission, permission)
	p.check(err)
	_, err = chromedp.Call(p.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	p.check(err)
}

func (p tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	p.check(chromedp.Do(p.ctx, actions...))
}

func (p tab) value(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	p.check(err)
	return text
}

func (p tab) expect(expression, want string) {
	p.t.Helper()
	if got := p.value(expression); got != want {
		p.t.Errorf("%s is %q, not %q", expression, got, want)
	}
}

func (p tab) picture(name string) {
	if *screenshots != "" {
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		p.check(errors.Join(err, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o666)))
	}
}

func visible(selector string) string {
	return "[...document.querySelectorAll('" + selector + "')].filter(e => getComputedStyle(e).display != 'none').length"
}

func (p tab) emulate(medium, scheme string) {
	_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Media: medium, Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	p.check(err)
}

func shopReport(t *testing.T) *diff.Report {
	r := compared(t, `CREATE TABLE orders (id int PRIMARY KEY, placed_at timestamp(0), channel varchar(10), status varchar(10), amount numeric(10,2));
		CREATE TABLE customers (id int PRIMARY KEY, name varchar(80))`,
		`CREATE TABLE orders (id int PRIMARY KEY, placed_at date, status varchar(10), amount numeric(8,2));
		CREATE TABLE customers (id int PRIMARY KEY, name text)`)
	r.Source.Name = "shop"
	r.Target.Name = "reporting"
	for i := range r.Findings {
		r.Findings[i].Location.File = "reporting.sql"
	}
	return r
}

func TestPageFiltersAndCopies(t *testing.T) {
	p := openPage(t, shopReport(t))
	p.emulate("screen", "light")
	p.picture("light")
	p.expect("document.body.firstElementChild.textContent.slice(0, 14)", "FAIL: 3 errors")
	p.expect(visible(".finding"), "4")
	p.expect("document.querySelector('path.shifted').getAttribute('d').split('M').length - 1", "2")
	p.do(chromedp.Click(chromedp.CSS("input[value=info]")))
	p.expect(visible(".finding"), "5")
	p.do(chromedp.SendKeys(chromedp.CSS("select"), "stops"))
	p.expect(visible(".finding"), "1")
	p.do(chromedp.SendKeys(chromedp.CSS("input[type=search]"), "CUST"))
	p.expect(visible(".finding, figure"), "0")

	p.allowClipboard()
	p.do(chromedp.Click(chromedp.CSS("section > pre button")))
	_, err := chromedp.Run(p.ctx, chromedp.Poll[bool]("document.querySelector('section > pre button').textContent == 'Copied'"))
	p.check(err)
	p.expect("navigator.clipboard.readText()", written(t, shopReport(t), Options{Format: "sql"}))
}

func TestPageInDarkAndInPrint(t *testing.T) {
	p := openPage(t, shopReport(t))
	const paper = "getComputedStyle(document.body).backgroundColor"
	p.emulate("screen", "dark")
	p.picture("dark")
	p.expect(paper, "rgb(20, 24, 29)")
	p.emulate("print", "dark")
	p.value("dispatchEvent(new Event('beforeprint'))")
	p.picture("print")
	p.expect(paper, "rgb(255, 255, 255)")
	p.expect(visible("form, button, details:not([open])"), "0")
}

func TestPageShowsNamesAsText(t *testing.T) {
	r := awkwardPlan(t)
	p := openPage(t, r)
	p.expect("document.scripts.length", "1")
	p.expect(visible(".runbook input[type=checkbox]"), fmt.Sprint(len(r.Steps)))
	text := p.value("document.body.textContent")
	for _, name := range awkwardNames {
		expectInOrder(t, text, name)
	}

	p.value("document.querySelector('.runbook').scrollIntoView()")
	p.picture("runbook")
}
