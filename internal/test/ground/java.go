package ground

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/driftcheck/driftcheck/internal/test/cases"
	"github.com/driftcheck/driftcheck/internal/test/dbtest"
)

// Java is a helper that runs in a JVM of its own.
type Java struct {
	// Folder is its working folder, which also holds its log.
	Folder string

	turn     sync.Mutex
	requests io.Writer
	replies  *bufio.Reader
}

// Refusal is a helper's answer that the product has thrown an exception.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Ask sends a request, and waits for the answer. A product's failure is a Refusal.
func (j *Java) Ask(words ...string) (string, error) {
	var encoded []string
	for _, word := range words {
		encoded = append(encoded, base64.StdEncoding.EncodeToString([]byte(word)))
	}
	j.turn.Lock()
	defer j.turn.Unlock()
	if _, err := fmt.Fprintln(j.requests, strings.Join(encoded, " ")); err != nil {
		return "", j.died(err)
	}
	line, err := j.replies.ReadString('\n')
	if err != nil {
		return "", j.died(err)
	}
	status, word, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
	text, err := base64.StdEncoding.DecodeString(word)
	if err != nil {
		return "", err
	}
	if status != "ok" {
		return "", Refusal(text)
	}
	return string(text), nil
}

// Must is Ask for a request that has to succeed.
func (j *Java) Must(t testing.TB, words ...string) string {
	t.Helper()
	answer, err := j.Ask(words...)
	if err != nil {
		t.Fatalf("%q: %v", words, err)
	}
	return answer
}

func (j *Java) died(cause error) error {
	const shown = 4000
	log, _ := os.ReadFile(filepath.Join(j.Folder, "log")) // the first error matters more
	return fmt.Errorf("the JVM has ended: %w\n%s", cause, log[max(0, len(log)-shown):])
}

// Helper names a program in the folder java, and the jars that it runs with.
type Helper struct {
	// sources are its folders in java. The first has its Main and its pom.xml.
	sources []string
	// jars is "" for those of that pom.xml.
	jars string
}

// The helpers.
var (
	KafkaConnect  = &Helper{sources: []string{"connect", "debezium"}}
	OracleGrammar = &Helper{sources: []string{"oracle", "debezium"}}
	FlinkCDC      = &Helper{sources: []string{"flinkcdc"}}
	Paimon        = &Helper{sources: []string{"paimon"}}
	Iceberg       = &Helper{sources: []string{"iceberg"}}
	RESTCatalog   = &Helper{sources: []string{"catalog"}}
	// NewestFlinkCDC has no pom.xml. It is there only if a variable names a folder with its jars.
	NewestFlinkCDC = &Helper{sources: []string{"flinkcdc"}, jars: os.Getenv(newestFlinkCDCVariable)}
)

const newestFlinkCDCVariable = "DRIFTCHECK_TEST_FLINK_CDC"

var (
	startersLock sync.Mutex
	starters     = map[*Helper]func() (*Java, error){}
)

// Start returns the package's JVM for the helper, and starts it on first use. The package's TestMain calls dbtest.Main.
func (h *Helper) Start(t testing.TB) *Java {
	t.Helper()
	if h == NewestFlinkCDC && h.jars == "" {
		t.Skipf("set %s to a folder with the jars of Flink CDC 3.6.0, as docs/testing.md says", newestFlinkCDCVariable)
	}
	if _, err := os.Stat(h.jarFolder()); err != nil {
		dbtest.Missing(t, h.sources[0], fmt.Sprintf("mvn -f %s/pom.xml dependency:copy-dependencies -DoutputDirectory=%s",
			sourceFolder(h.sources[0]), h.jarFolder()))
	}
	startersLock.Lock()
	if starters[h] == nil {
		starters[h] = sync.OnceValues(h.launch)
	}
	start := starters[h]
	startersLock.Unlock()
	java, err := start()
	if err != nil {
		t.Fatal(err)
	}
	return java
}

func (h *Helper) jarFolder() string {
	installed := cmp.Or(os.Getenv("DRIFTCHECK_TEST_JARS"), "/opt/driftcheck/java")
	return cmp.Or(h.jars, filepath.Join(installed, h.sources[0]))
}

func sourceFolder(name string) string {
	return cases.Path("internal", "test", "ground", "java", name)
}

// openedPackages are those of the JDK that Flink and Spark reach into.
var openedPackages = []string{
	"java.lang", "java.lang.invoke", "java.lang.reflect", "java.net", "java.nio", "java.time", "java.util",
	"java.util.concurrent", "java.util.concurrent.atomic", "sun.nio.ch", "sun.util.calendar",
}

func (h *Helper) launch() (*Java, error) {
	folder, err := dbtest.NewFolder(h.sources[0])
	if err != nil {
		return nil, err
	}
	classes := filepath.Join(folder, "classes")
	places := []string{classes, sourceFolder(h.sources[0]), filepath.Join(h.jarFolder(), "*")}
	classPath := strings.Join(places, string(os.PathListSeparator))
	if err := h.compile(classes, classPath); err != nil {
		return nil, err
	}

	// The first tier of the compiler is enough, and leaves the cores to the work.
	options := []string{
		"-Xmx4g", "-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=400m", "-XX:+UseSerialGC", "-Duser.timezone=UTC",
		"-Dfile.encoding=UTF-8", "-Djava.io.tmpdir=" + folder, "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
	}
	for _, name := range openedPackages {
		options = append(options, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	return run(exec.Command("java", append(options, "-cp", classPath, "Main")...), folder)
}

// compile takes every warning about the source for an error. Those about the jars are not ours to mend.
func (h *Helper) compile(classes, classPath string) error {
	arguments := []string{"-Xlint:all,-path,-classfile", "-Werror", "-proc:none", "-d", classes, "-cp", classPath}
	for _, name := range append([]string{"common"}, h.sources...) {
		files, _ := filepath.Glob(filepath.Join(sourceFolder(name), "*.java")) // the pattern is well formed
		arguments = append(arguments, files...)
	}
	if text, err := exec.Command("javac", arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("javac: %w\n%s", err, text)
	}
	return nil
}

func run(process *exec.Cmd, folder string) (*Java, error) {
	log, logErr := os.Create(filepath.Join(folder, "log"))
	requests, requestsErr := process.StdinPipe()
	replies, repliesErr := process.StdoutPipe()
	if err := errors.Join(logErr, requestsErr, repliesErr); err != nil {
		return nil, err
	}
	defer log.Close()
	process.Dir = folder
	process.Stderr = log
	if err := process.Start(); err != nil {
		return nil, err
	}
	dbtest.AtExit(func() {
		_ = process.Process.Kill() // it may have exited already
		_ = process.Wait()
	})
	return &Java{Folder: folder, requests: requests, replies: bufio.NewReader(replies)}, nil
}
