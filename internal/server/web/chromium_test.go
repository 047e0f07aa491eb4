package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/garner/garner/internal/server"
	"github.com/garner/garner/internal/store/storetest"
	"github.com/garner/garner/internal/testserver"
)

const patience = 2 * time.Minute

// windowFurniture is the features that start more processes for the toolbar of each window.
const windowFurniture = "InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"

// startChromium gives a browser that ends with the test.
func startChromium(t *testing.T) context.Context {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(testserver.Chromium(t)), chromedp.DisableGPU, chromedp.WindowSize(1400, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("accept-lang", "en"), chromedp.Flag("lang", "en-US"), chromedp.Flag("disable-smooth-scrolling", true),
		// Otherwise keys and clicks are dropped until a new page has been painted, which a slow machine may put off.
		chromedp.Flag("allow-pre-commit-input", true), chromedp.Flag("disable-features", "Translate,PaintHolding,"+windowFurniture),
		chromedp.StartTimeout(patience))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	must(t, chromedp.Do(browser))
	return browser
}

// guarded gives the whole of garner serve.
func guarded(t *testing.T, db *storetest.Warehouse, yaml string) http.Handler {
	s, err := server.New(t.Context(), db.Warehouse, server.Options{Options: db.Options(yaml)})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func listen(t *testing.T, handler http.Handler) string {
	s := httptest.NewServer(handler)
	t.Cleanup(s.Close)
	return s.URL
}

// gate holds back the pages that scripts ask for, for as long as it is locked.
type gate struct {
	sync.RWMutex
	http.Handler
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && r.Header.Get("Accept") == "*/*" {
		g.RLock()
		defer g.RUnlock()
	}
	g.Handler.ServeHTTP(w, r)
}

// whileWaiting does things before the answer to any of them has come.
func (b *tab) whileWaiting(g *gate, things func()) {
	b.t.Helper()
	b.holds("true")
	g.Lock()
	defer g.Unlock()
	b.hasty = true
	things()
	b.hasty = false
}

// tab is a window with cookies of its own. Its test fails if a page has an error or breaks the content security policy.
type tab struct {
	t    *testing.T
	ctx  context.Context
	site string
	// hasty makes the tab go on while its page is not at rest.
	hasty bool

	mu     sync.Mutex
	errors []string
}

// newTab takes the statuses that the test provokes, which Chromium logs as errors.
func newTab(t *testing.T, browser context.Context, site string, provoked ...int) *tab {
	b := &tab{t: t, site: site}
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewBrowserContext(), chromedp.WithNewWindow(true), chromedp.WithListener(b.hear))
	b.ctx = ctx
	t.Cleanup(func() {
		b.mu.Lock()
		logged := b.errors
		b.mu.Unlock()
		closeTab()
		for _, text := range logged {
			if !slices.ContainsFunc(provoked, func(status int) bool { return strings.Contains(text, fmt.Sprint("status of ", status)) }) {
				t.Errorf("in the console: %s", text)
			}
		}
	})
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(1400, 900), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		// Without this, focus and blur events depend on which window happens to be in front.
		_, err := cdp.Call(ctx, target, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
		return err
	})))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		details, _ := json.Marshal(e.ExceptionDetails)
		b.errors = append(b.errors, string(details))
	case *runtime.EventConsoleAPICalled:
		b.errors = append(b.errors, fmt.Sprint("console.", e.Type))
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			b.errors = append(b.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, steps...))
}

func (b *tab) open(address string) {
	b.t.Helper()
	b.do(chromedp.Navigate(b.site + address))
	b.holds("true")
}

// run runs a script just once, which waiting for its result might not.
func (b *tab) run(script string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	_, err := chromedp.Run(ctx, chromedp.Evaluate[bool](script+"; true"))
	must(b.t, err)
}

// press types into whatever has the focus.
func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for _, key := range keys {
			// As on a keyboard, the letter comes with the key, so that a page can keep it from being typed.
			events := kb.Encode(key)
			down, up := events[0], events[len(events)-1]
			down.Text = events[1].Text
			for _, event := range []*input.DispatchKeyEventParams{down, up} {
				if _, err := cdp.Call(ctx, target, input.DispatchKeyEvent, *event); err != nil {
					return err
				}
			}
		}
		return nil
	}))
}

// atRest holds once the page has loaded, and has nothing on its way that would move or replace an element.
// A stale page stays as it is while a filter or an editor is open.
const atRest = `document.readyState === "complete" &&
	!document.querySelector("[aria-busy], [data-stale]:not(:has(form:popover-open, .editor)), .leaflet-zoom-anim, .leaflet-pan-anim") &&
	(!document.querySelector(".workspace #map") || location.search.includes("zoom="))`

// await waits until the page is at rest and a script gives what is wanted, or anything but "" if want is nil. Pages may come and go meanwhile.
func (b *tab) await(script string, want *string) string {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	ready, last := atRest, ""
	if b.hasty {
		ready = "true"
	}
	for {
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string](fmt.Sprintf(`%s ? String((%s) ?? "") : ""`, ready, script)))
		if err == nil && got != "" && (want == nil || got == *want) {
			return got
		}
		if ctx.Err() != nil {
			b.t.Fatalf("%s stays at %s", script, last)
		}
		last = fmt.Sprintf("%q, error %v", got, err)
		time.Sleep(20 * time.Millisecond)
	}
}

func (b *tab) gives(script, want string) {
	b.t.Helper()
	b.await(script, &want)
}

func (b *tab) holds(condition string) {
	b.t.Helper()
	b.gives("Boolean("+condition+")", "true")
}

// shows waits for the texts of all elements that match.
func (b *tab) shows(selector string, texts ...string) {
	b.t.Helper()
	b.gives(fmt.Sprintf(`"=" + [...document.querySelectorAll(%q)].map((e) => e.textContent.trim()).join("|")`, selector), "="+strings.Join(texts, "|"))
}

func (b *tab) lists(keys string) {
	b.t.Helper()
	b.shows("#rows td.key", strings.Fields(keys)...)
}

func (b *tab) focusIsOn(selector string) {
	b.t.Helper()
	b.holds(fmt.Sprintf("document.activeElement.matches(%q)", selector))
}

// click uses the mouse, once the element is there and nothing covers it.
func (b *tab) click(selector string) {
	b.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(b.await(fmt.Sprintf(`((e) => {
		if (!e?.closest("#map")) e?.scrollIntoView({ block: "nearest", inline: "center" });
		const box = e?.getBoundingClientRect(), [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
		return e?.contains(document.elementFromPoint(x, y)) ? x + " " + y : "";
	})(document.querySelector(%q))`, selector), nil), &x, &y)
	must(b.t, err)
	b.do(chromedp.MouseClickXY(x, y))
}
