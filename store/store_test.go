package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/internal/books"
	"github.com/assay/assay/internal/history"
)

var update = flag.Bool("update", false, "write the samples of the current format")

func sampleStore(format int) string {
	return fmt.Sprintf("../testdata/store/format-%d.duckdb.gz", format)
}
func sampleEntry(format int) string {
	return fmt.Sprintf("../testdata/store/format-%d-outbox.json", format)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestSamplesOfEachFormatOpen(t *testing.T) {
	if *update {
		s := New(Options{StateDir: t.TempDir()})
		run := fullRun()
		run.TermsHash, run.Declared = "terms", []books.Declared{{CheckID: "orders.text", Window: "1d"}}
		if err := s.Books().EnqueueNotices(notice("a", 2, false)); err != nil {
			t.Fatal(err)
		}
		save(t, s, run)
		mutes := []history.Mute{{ID: "m", Contract: "shop", Check: "*", StartsAt: night(1), EndsAt: night(2), Reason: "moving", CreatedAt: night(1)}}
		if err := history.StoreOf(s).SaveMutes(t.Context(), mutes...); err != nil {
			t.Fatal(err)
		}
		var packed bytes.Buffer
		zip := gzip.NewWriter(&packed)
		must(zip.Write(must(os.ReadFile(s.String()))))
		_ = zip.Close()
		writeFile(t, sampleStore(formatVersion), packed.Bytes())
		writeFile(t, sampleEntry(formatVersion), must(encodeEntry(outboxBatch{runs: []Run{run}, notices: notice("a", 2, false), mutes: mutes})))
	}
	for format := 1; format <= formatVersion; format++ {
		t.Run(fmt.Sprint("format ", format), func(t *testing.T) { testSamples(t, format) })
	}
}

func testSamples(t *testing.T, format int) {
	wantSample := func(t *testing.T, s *Store) {
		wantRows(t, s, "SELECT contract_id, state FROM status", "shop|failing")
		wantRows(t, s, "SELECT reason FROM mutes", map[int][]string{2: {"moving"}}[format]...)
		wantFullRun(t, s)
		wantRows(t, s, "SELECT terms_hash, check_id, window_length FROM contract_texts JOIN contract_checks USING (contract_hash)", "terms|orders.text|1d")
		wantRows(t, s, "SELECT route, check_id, closing, opened_at, sent_at FROM alerts", "team|a|false|1|2")
	}
	t.Run("store", func(t *testing.T) {
		s := New(Options{StateDir: t.TempDir()})
		writeFile(t, s.String(), must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(sampleStore(format)))))))))
		wantSample(t, s)
		save(t, s, nightly(11, "a=pass"))
		wantRows(t, s, "SELECT as_of FROM runs ORDER BY 1", "10", "11")
	})
	t.Run("outbox", func(t *testing.T) {
		s := New(Options{StateDir: t.TempDir()})
		writeFile(t, filepath.Join(s.outbox.dir, "1-1-a.json"), must(os.ReadFile(sampleEntry(format))))
		if err := s.Deliver(t.Context()); err != nil {
			t.Fatal(err)
		}
		wantSample(t, s)
	})
}

func TestFileHasTheStorageVersionOfDuckDB1(t *testing.T) {
	s := New(Options{StateDir: t.TempDir()})
	save(t, s, fullRun())
	save(t, s, nightly(11, "a=pass"))
	header := must(os.ReadFile(s.String()))
	if version := binary.LittleEndian.Uint64(header[12:]); string(header[8:12]) != "DUCK" || version != 64 {
		t.Errorf("the storage version is %d, and DuckDB 1.0 reads 64", version)
	}
}

func TestRefusedFilesAreUntouched(t *testing.T) {
	for cause, prepare := range map[string]func(*Store){
		"upgrade Assay": func(s *Store) {
			save(t, s, nightly(1))
			execute(t, s, "PRAGMA disable_checkpoint_on_shutdown", "UPDATE assay_format SET version = 99")
		},
		"not a DuckDB file": func(s *Store) { writeFile(t, s.String(), []byte("id,amount\n1,2\n")) },
	} {
		s := New(Options{StateDir: t.TempDir()})
		prepare(s)
		before := must(os.ReadFile(s.String()))
		wantPending(t, s, nightly(2), cause)
		if !bytes.Equal(before, must(os.ReadFile(s.String()))) {
			t.Errorf("%s: the file was changed", cause)
		}
	}
}

func TestAnyPathCanHoldAStore(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "empty"), nil)
	for _, name := range []string{"new folder/it's 100%?#ü.duckdb", "empty", "results.csv"} {
		s := New(Options{StateDir: dir, Path: filepath.Join(dir, name)})
		save(t, s, nightly(1, "a=pass"))
		wantRows(t, s, "SELECT results.status FROM results", "pass")
	}
}

func TestBadOutboxEntriesHoldUpNoOthers(t *testing.T) {
	var warnings []error
	s := New(Options{StateDir: t.TempDir(), Warn: func(err error) { warnings = append(warnings, err) }})
	writeFile(t, filepath.Join(s.outbox.dir, "1-1-cut.json"), []byte(`{"format":1,"runs":[{"run_`))
	writeFile(t, filepath.Join(s.outbox.dir, "2-1-newer.json"), []byte(`{"format":99,"runs":"packed"}`))
	save(t, s, nightly(1, "a=pass"))
	wantRows(t, s, "SELECT run_id FROM runs", "night-1")
	if len(warnings) != 2 || !strings.Contains(warnings[0].Error(), "damaged") || !strings.Contains(warnings[1].Error(), "upgrade") {
		t.Errorf("warnings: %v", warnings)
	}
	for _, kept := range []string{"1-1-cut.json.damaged", "2-1-newer.json"} {
		must(os.Stat(filepath.Join(s.outbox.dir, kept)))
	}
}

func TestOutboxFollowsItsStore(t *testing.T) {
	project := filepath.Join(t.TempDir(), "project")
	in := func(project, file string) *Store {
		return New(Options{StateDir: filepath.Join(project, ".assay"), Path: filepath.Join(project, file)})
	}
	if err := in(project, "prod.duckdb").Enqueue(nightly(1), nightly(2)); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(project, project+"-moved"); err != nil {
		t.Fatal(err)
	}
	if prod, dev := in(project+"-moved", "prod.duckdb").Pending(), in(project+"-moved", "dev.duckdb").Pending(); prod != 2 || dev != 0 {
		t.Errorf("pending: %d for prod, %d for dev", prod, dev)
	}
}

func TestSavingWithoutAnOutbox(t *testing.T) {
	dir := t.TempDir()
	blocked := filepath.Join(dir, "file")
	writeFile(t, blocked, []byte("x"))
	s := New(Options{StateDir: blocked, Path: filepath.Join(dir, "results.duckdb")})
	save(t, s, fullRun())
	wantFullRun(t, s)

	err := New(Options{StateDir: blocked}).Save(t.Context(), fullRun())
	if _, pending := errors.AsType[*PendingError](err); pending || err == nil {
		t.Errorf("with neither, got %v", err)
	}
}

func TestGoroutinesShareAStore(t *testing.T) {
	s := New(Options{StateDir: t.TempDir()})
	var group errgroup.Group
	for n := range 6 {
		group.Go(func() error {
			err := s.Save(t.Context(), nightly(n+1, "a=pass"))
			_, readErr := s.History(t.Context(), Filter{})
			return errors.Join(err, readErr)
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	wantRows(t, s, "SELECT COUNT(*) FROM results", "6")
}

func TestQueriesReachNoOtherFile(t *testing.T) {
	dir := t.TempDir()
	s := New(Options{StateDir: filepath.Join(dir, "state")})
	save(t, s, nightly(1, "a=pass"))
	writeFile(t, filepath.Join(dir, "in.csv"), []byte("a\n1\n"))
	for _, sql := range []string{"FROM read_csv('DIR/in.csv')", "COPY results TO 'DIR/out.csv'", "ATTACH 'DIR/other.duckdb'", "CREATE TEMP TABLE t AS SELECT 1"} {
		if _, err := s.Query(t.Context(), strings.ReplaceAll(sql, "DIR", dir)); !errors.Is(err, errNotAQuery) {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}

func TestQueryCells(t *testing.T) {
	s := New(Options{StateDir: t.TempDir()})
	save(t, s, nightly(1, "a=pass"))
	answer := must(s.Query(t.Context(), `
		SELECT 170141183460469231731687303715884105727, 12345678901234567890.12, 0.1::FLOAT, 'nan'::DOUBLE, NULL, true,
			as_of, as_of::DATE, hour(as_of), INTERVAL 90 MINUTES, [1, NULL], {'a': 1.5}, MAP {1: 'x'},
			'00000000-0000-0000-0000-000000000001'::UUID
		FROM results`))
	const want = `[170141183460469231731687303715884105727,12345678901234567890.12,0.1,"NaN",null,true,` +
		`"2026-01-01T02:00:00Z","2026-01-01",2,"1h30m0s",[1,null],{"a":1.5},{"1":"x"},"00000000-0000-0000-0000-000000000001"]`
	if got := string(must(json.Marshal(answer.Rows[0]))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, sql := range []string{"DESCRIBE results", "SHOW TABLES", "SUMMARIZE runs", "EXPLAIN FROM latest"} {
		if answer, err := s.Query(t.Context(), sql); err != nil || len(answer.Rows) == 0 {
			t.Errorf("%s: got %v", sql, err)
		}
	}
}

// readOnlyBackend is a store that this login may not write to.
type readOnlyBackend struct{ backend }

func (b readOnlyBackend) use(ctx context.Context, mode access, do func(session) error) error {
	if mode == readWrite {
		return os.ErrPermission
	}
	return b.backend.use(ctx, mode, do)
}

func (b readOnlyBackend) withShortWaits() backend { return b }

func TestAReaderMakesDoWithEarlierViews(t *testing.T) {
	s := New(Options{StateDir: t.TempDir()})
	save(t, s, nightly(1, "a=fail"))
	execute(t, s, "UPDATE assay_format SET views_revision = 2")
	s.backend = readOnlyBackend{s.backend}
	wantRows(t, s, "SELECT check_id FROM incidents", "a")
}
